// What `update`, `review` and `prune` share: outcomes paired with the declarations of their tests,
// from a run, from the build folder or from a saved report.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "../report/console.hpp"
#include "assay/harness/run.hpp"
#include "assay/snapshot/update.hpp"

namespace assay::detail {

class Results {
 public:
  explicit Results(const Project& project) : project_(project) {}

  /// Runs the tests, showing every failure but those in snapshots.
  void run(const std::vector<SelectedTest>& tests, const RunOptions& options,
           const std::string& levels, bool selected);
  /// Adds the outcomes that the tests last left.
  void recall(const std::vector<SelectedTest>& tests, bool selected);
  /// Adds the outcomes in what `--json` printed; those that `filters` leaves out are not selected.
  void load(const std::string& report_file, const Filters& filters);

  const std::vector<TestResult>& tests() const { return tests_; }
  bool interrupted() const { return interrupted_; }

 private:
  void add(RunReport report, const std::vector<SelectedTest>& tests, bool selected);

  const Project& project_;
  std::deque<RunReport> reports_;
  std::vector<TestResult> tests_;
  bool interrupted_ = false;
};

/// The name that the test's files are named after.
std::string_view name_for_files(const TestCase& test);

/// The project's tests that are not among `tests`.
std::vector<SelectedTest> other_tests(const Project& project,
                                      const std::vector<SelectedTest>& tests);

/// Adds --from.
void add_report_options(std::vector<Option>& options, std::string& report_file);
/// A bare word that names a report stands for --from, and selects no test.
void take_report_word(Filters& filters, std::string& report_file);

/// "created", "updated" or "saved", and the place.
void show_written(const Console& console, const Change& change);
void show_refusals(const Console& console, const std::vector<std::string>& refusals);

}  // namespace assay::detail
