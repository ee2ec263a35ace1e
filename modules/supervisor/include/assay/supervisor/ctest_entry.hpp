// One test, as CTest starts it: this process supervises, prints the result, and exits with it.
#pragma once

#include <string>

#include "assay/supervisor/assignment.hpp"

namespace assay::detail {

/// Ends a skipped test's output. CTest is told to look for it there alone, so a test that prints it
/// is not taken for skipped.
inline constexpr std::string_view skip_marker = "<assay: skipped>";
/// With ASSAY_OUTCOME_FILE=-, the line before the outcome.
inline constexpr std::string_view outcome_marker = "--- assay outcome ---";

/// Tells an executable that a launcher has started it, and names the folder for its outcome.
inline constexpr std::string_view copies_flag = "--assay_copies=";

/// What the user set ASSAY_OUTCOME_FILE to; empty when it is unset or an outer test's.
std::string requested_outcome_file();

/// Runs the test, and its rows, and exits. With `may_fork`, this is the suite's own executable
/// before its static initialisers, and the function returns in each fork that is to be a test.
/// For a GoogleTest suite, a `command` is its launcher's, and each copy gets a `copies_folder`.
void supervise_for_ctest(const std::string& suite_file, Assignment assignment, bool may_fork,
                         const std::string& copies_folder = {});

/// The lines of an outcome's rows and subtests, its failures and its notes.
std::string describe_details(const Outcome& outcome);

}  // namespace assay::detail
