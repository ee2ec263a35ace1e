// How Assay's other modules report into the running test. Each report reaches the supervisor at
// once, so a later crash does not lose it. All are safe to call from any thread.
#pragma once

#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/trial/framework.hpp"

namespace assay::detail {

struct Suite;

/// Fails the innermost scope through the test framework, as EXPECT_ or ASSERT_ would; the caller
/// does any returning. With no `file` it points at the test. With no framework it prints.
void fail(const Failure& failure, Severity severity = Severity::nonfatal);
/// Marks the innermost scope as skipped; the caller does the returning.
void skip(const std::string& reason);

/// For a feature that this system cannot have: skips, and leaves the body by an exception. It
/// returns outside a test, and where the test framework takes no exceptions.
void skip_for_lack(const std::string& reason);

/// Fails the innermost scope for each sanitizer's report since the last call: this process's, and
/// those of programs that Assay has waited for. With none it costs three loads from memory. Call it
/// at the end of a scope, and also before one begins, so that it is not blamed for an earlier
/// report.
void fail_for_sanitizer_reports();
/// Whether LeakSanitizer finds a leak now. The report that this prints fails nothing.
bool probe_for_leaks();

void record(const SnapshotRecord& snapshot);
/// Replaces any earlier one of the test.
void record(const PropertyRecord& property);

/// Notes are shown in the order of their ids, whenever they are sent.
std::uint64_t new_note_id();
/// As `assay::note`, but replaces the earlier note with this `id`. Empty text withdraws it.
void set_note(std::uint64_t id, std::string text);

/// Thrown to leave the innermost body. It is no std::exception, so that the body's own handlers let
/// it pass.
struct Leaving {
  std::string problem = {};  ///< Unless it is empty, the body has failed.

  void report() const {
    if (!problem.empty()) fail({.message = problem});
  }
};

/// In a handler: adds the type of its exception, and the stack of the throw, to `failure`.
void add_current_exception(Failure& failure);

/// Runs `body`. Any other exception that leaves it is a failure of kind `exception`.
void guard(FunctionRef<void()> body);

/// Where `current_suite` finds this executable's declaration, when not beside the executable.
void set_suite_file(const std::string& file);
/// The declaration of this executable, or null when no Assay function declared it.
const Suite* current_suite();
/// As `current_suite`, but throws an Error that says `feature` needs a declared test.
const Suite& require_suite(std::string_view feature);
/// The absolute path of a source file that the compiler called `file`, even when that is relative
/// or mapped by -ffile-prefix-map; `file` itself when it cannot be found.
std::string locate_source(const std::string& file);

/// The tests of this executable that could have the slug of `name`. None without a framework.
std::vector<std::string> lookalikes_of(const std::string& name);

/// Whether outcomes are collected: false in the bare binary, where the framework prints instead.
bool is_supervised();
/// For a program that the supervisor starts as a test's `command`: runs `body` as the test `name`,
/// so that what it reports reaches the outcome. Returns the status to exit with.
int run_as_test(const Suite& suite, const std::string& name, FunctionRef<void()> body);
/// The same for a suite with a test for each file. It may become their warm parent, so `body` is
/// told which file it is for.
int run_as_test_of_file(const Suite& suite, Place test, FunctionRef<void(const std::string&)> body);

}  // namespace assay::detail
