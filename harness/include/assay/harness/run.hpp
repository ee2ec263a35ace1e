// Choosing tests and running them: what `run`, `update` and the like share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "assay/harness/command.hpp"
#include "assay/harness/project.hpp"
#include "assay/harness/run_report.hpp"
#include "assay/supervisor/assignment.hpp"

namespace assay::detail {

/// Points into a Project.
struct SelectedTest {
  const ListedSuite* suite;
  const TestCase* test;
};

struct Filters {
  std::vector<std::string> words;    ///< Each is part of a name, a file or a line.
  std::vector<std::string> include;  ///< -R
  std::vector<std::string> exclude;  ///< -E
  std::vector<std::string> labels;   ///< -L
  std::vector<std::string> excluded_labels;
  std::string levels;   ///< --run
  std::string suite;    ///< --suite
  bool failed = false;  ///< --failed

  bool selects_all() const;
};
void add_options(std::vector<Option>& options, Filters& filters);

/// Builds and lists only as much of the project as is sure to hold all that `filters` select.
Project open_project(ProjectOptions options, const Filters& filters);

/// In the project's order, disabled tests too. The filters of its preset hold as well. Throws Error
/// for a word that fits no test.
std::vector<SelectedTest> select_tests(const Project& project, const Filters& filters);
/// Throws Error when there is none: to most commands that is a wrong call.
void require_some(const std::vector<SelectedTest>& tests, const Filters& filters);
/// Both of the above.
std::vector<SelectedTest> select_some_tests(const Project& project, const Filters& filters);

struct AnswerInputs;

struct RunOptions {
  std::optional<std::uint64_t> jobs;
  std::optional<std::uint64_t> seed;
  std::optional<double> timeout_seconds;
  std::optional<std::uint64_t> retries;
  std::optional<std::uint64_t> repeat;
  std::optional<std::uint64_t> copies;
  bool until_fail = false;
  bool fail_fast = false;
  bool no_capture = false;
  bool fresh = false;
  bool verbose = false;
  std::string wrapper;
  std::string resource_spec_file;
  /// Under `no_capture`: standard output is taken, so the tests' goes to standard error.
  bool output_to_errors = false;
  /// If it is set, each test but a fixture runs under many schedules.
  std::optional<Interleaving> interleaving;
  /// The start of the command that reruns a failure, unless that is `assay run` on this project.
  std::vector<std::string> rerun;
  /// If it is set, a failure is wanted soon, and not the run's end. It has the files just saved.
  std::optional<std::vector<std::string>> saved_files;
  /// If they are set: more variables for a test that starts `fresh`, and word that all its
  /// processes have ended. A test is known by its place in the report.
  std::function<std::vector<std::string>(std::size_t test)> variables_for;
  std::function<void(std::size_t test)> on_finished;
  /// If it is set, the tests are watched, and it is told of the files that they have read.
  std::function<void(const ListedSuite&, const AnswerInputs&)> on_reads;
};
void add_options(std::vector<Option>& options, RunOptions& run);
/// Only those with these long names.
void add_options(std::vector<Option>& options, RunOptions& run,
                 std::initializer_list<std::string_view> names);
/// Throws Error for a wrong -j.
std::size_t job_count(const RunOptions& options);

/// Runs the tests, and gives one outcome for each, in their order, and then one for each fixture
/// that they needed. `levels` is --run, which also
/// chooses among rows and subtests. Ctrl-C ends it early, with `interrupted` set.
RunReport run_tests(const Project& project, const std::vector<SelectedTest>& selected,
                    const RunOptions& options, const std::string& levels, RunObserver& observer);

/// The outcomes that these tests last left, under any caller; `stale` where there is none from
/// this build.
RunReport last_outcomes(const Project& project, const std::vector<SelectedTest>& tests);

}  // namespace assay::detail
