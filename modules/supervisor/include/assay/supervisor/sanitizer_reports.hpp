// How a sanitizer's report reaches its test, from any process and wherever that one's errors go.
//
// Each test, and each isolated piece of one, has a log: a file for each process that has something
// to report. A program writes its file because its environment says so. A test executable and its
// forks go on printing as they would without Assay; a hook hears that, and copies the main lines.
// With no report there is no file, and all that a test pays for is a look into an empty folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {

struct SanitizerFindings {
  /// Of kind `sanitizer`. Programs come first, and the process that was started last.
  std::vector<Failure> failures = {};
  /// What programs wrote to the log in place of their errors. It belongs in the output.
  std::string text = {};

  /// Adds the failure that the way the process ended amounts to, unless a report is its cause.
  /// The report of a fatal signal then becomes a `crash`.
  /// `has_finished`: the test was over by then.
  void add_ending(Failure ending, bool has_finished);
};

/// Held by whoever starts the process of a test, or of a piece. It can serve one after another.
class SanitizerReports {
 public:
  /// For a test. The log is in the suite's `state_dir`, or else in a temporary folder.
  explicit SanitizerReports(const std::string& state_dir);
  /// For a piece of this process's test. A report that is never taken is the test's.
  SanitizerReports();

  /// For a process that is exec'd: `changes`, which may hold the user's options, and the log's.
  os::EnvironmentChanges environment(os::EnvironmentChanges changes);
  /// In a fork that does not exec, once its environment is set. It inherits the reports that its
  /// parent has made and not taken.
  void enter() const;
  /// In a bare binary, which has no supervisor: this process takes the reports itself.
  void enter_unsupervised() const;
  /// Once the process and its descendants have ended.
  SanitizerFindings take() const;

 private:
  void make_log(const std::string& state_dir);

  std::optional<os::TemporaryFolder> temporary_;
  std::string log_;
  os::EnvironmentChanges users_changes_;
};

// The rest is for a test executable's own process.

/// Call it as early as possible.
void listen_to_sanitizers();
/// False for a program whose own `__sanitizer_on_print` hides the hook. Only an exec then directs
/// all of its reports to a log.
bool forks_can_report();
/// In a death test's process: from now on reports, also its programs', are only printed.
void leave_reports_to_death_test();
/// Whether this process has a log, or is a death test's and must not get one.
bool are_reports_directed();
/// `changes` for a program that the test starts, so that sanitizer options among them win.
os::EnvironmentChanges keeping_sanitizer_log(os::EnvironmentChanges changes);

enum class Reporters {
  this_process,
  ended_processes,  ///< And this one. Only the test's own process may take theirs.
  all
};
/// The reports since the last call. Whoever holds the log no longer finds them.
SanitizerFindings take_sanitizer_reports(Reporters from);

inline bool is_leak(const Failure& failure) {
  return failure.kind == FailureKind::sanitizer && failure.message.starts_with("LeakSanitizer");
}

}  // namespace assay::detail
