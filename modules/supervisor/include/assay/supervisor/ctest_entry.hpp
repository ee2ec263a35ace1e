// Where Assay meets CTest: what its test properties mean, which is the same under every caller, and
// one test as CTest starts it, where this process supervises, prints the result and exits with it.
#pragma once

#include <memory>
#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/supervisor/limits.hpp"

namespace assay::detail {

class Supervisor;

/// Follows one run of a test with these properties: its regular expressions and its time limit.
class CTestWatch {
 public:
  /// A `limit` of zero is none. `scale` is ASSAY_TIMEOUT_SCALE, for TIMEOUT_AFTER_MATCH.
  explicit CTestWatch(const std::vector<Record>& properties, std::chrono::milliseconds limit = {},
                      const std::optional<std::string>& scale = {});
  ~CTestWatch();
  CTestWatch(const CTestWatch&) = delete;
  CTestWatch& operator=(const CTestWatch&) = delete;

  void add_output(std::string_view bytes);
  /// Ends the line that is open, as `sightings` does too.
  void end_output();
  Sightings sightings(int exit_code);
  /// The patterns that CTest cannot read, and so never matches.
  std::vector<std::string> malformed_patterns() const;

  /// When `signal_due` next has one.
  std::optional<Clock::time_point> next_deadline() const;
  /// The signal that the test is now to get for being late, or 0. The last is SIGKILL.
  int signal_due();
  /// Set once it has been late.
  const std::optional<Failure>& timeout() const { return timeout_; }

 private:
  struct Patterns;
  void end_line();

  std::unique_ptr<Patterns> patterns_;
  bool line_is_open_ = false;
  std::size_t held_returns_ = 0;
  std::optional<Deadline> deadline_;
  std::chrono::milliseconds limit_after_match_ = {};
  int first_signal_;
  std::chrono::milliseconds grace_ = {};
  std::optional<Failure> timeout_;
};

/// Makes the verdict that CTest gives a test which has exited the outcome's own.
void take_verdict_of_properties(Outcome& outcome, const std::vector<Record>& properties,
                                const Sightings& seen);

/// As `Supervisor::run`, but with the test's CTest properties acted on. None of them passes or
/// skips a test that crashed, reached a limit, could not start, or failed and yet exited with 0.
/// `closing` gets the lines that the regular expressions have seen after the test's own output.
std::optional<RunResult> run_with_properties(Supervisor& supervisor, const Suite& suite,
                                             const Assignment& assignment,
                                             FunctionRef<void()> while_running = {},
                                             std::string* closing = nullptr);
/// The rest of that for a table, once `table` has its rows and what they have `seen`. Saves it.
void finish_table(RunResult& table, const Suite& suite, const Assignment& assignment,
                  std::string* closing = nullptr);

/// CTest is given this in a test's ENVIRONMENT where applying that again would change it.
inline constexpr const char* environment_mark = "ASSAY_HAS_ENVIRONMENT";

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
