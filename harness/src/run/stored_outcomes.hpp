// What earlier runs left in the build folder, whoever started them. An outcome file is not
// the whole truth: a later run may have failed the test, or broken off, before any supervisor ran.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "../change/contents.hpp"
#include "../project/ctest_results.hpp"
#include "assay/base/pattern.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

/// The outcome of a test that has not run: its name and place, with this status.
Outcome unrun_outcome(const SelectedTest& test, Status status, const std::string& reason = {});

/// What the test's outcome file holds. Nothing when there is none, or it cannot be read.
std::optional<Outcome> read_outcome(const SelectedTest& test);

/// Makes stale any earlier pass of the tests that a run was ended before.
void retire_unrun_passes(const Project& project, const std::vector<SelectedTest>& tests,
                         const RunReport& report);

class StoredOutcomes {
 public:
  explicit StoredOutcomes(const Project& project);

  /// The latest, however old, from its outcome file or from ctest's log.
  std::optional<Outcome> find(const SelectedTest& test) const;
  /// As a report shows it: `stale`, with the reason, unless it is from this build and from the last
  /// run that was to run the test.
  Outcome current(const SelectedTest& test);
  /// From when to when the test may have been running, the last time that each caller tells of.
  std::vector<std::pair<double, double>> last_runs(const SelectedTest& test) const;
  /// When a run last failed or broke off in a way that only ctest's results tell; or zero.
  double last_trouble_ms() const;
  /// Whether a run since the test's outcome could not write its own.
  bool was_not_replaced(const SelectedTest& test);

 private:
  const LoggedTest* find_logged(const SelectedTest& test) const;
  bool was_passed_over(const SelectedTest& test, const Outcome& outcome) const;
  bool may_have_skipped(const SelectedTest& test, const Outcome& outcome) const;
  bool is_of_another_build(const SelectedTest& test, const Outcome& outcome);

  const Project& project_;
  CTestResults results_;
  std::vector<std::pair<Pattern, OpenRun>> broken_runs_;
  std::map<const ListedSuite*, std::vector<FileWrite>> builds_;
  std::map<std::string, bool> has_notes_;
  std::map<const ListedSuite*, std::vector<std::string>> folders_with_notes_;
};

}  // namespace assay::detail
