// A build folder as the harness sees it: its declarations, and the tests that were found in them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "assay/base/error.hpp"
#include "assay/harness/command.hpp"
#include "assay/supervisor/suite.hpp"

namespace assay::detail {

/// A build or a listing has failed: the run fails, though the call was right.
class BuildFailed : public Error {
 public:
  explicit BuildFailed(const Error& cause) : Error(cause) {}
};

struct TestCase {
  std::string name;      ///< As CTest and reports show it: with any prefix, suffix and "module:".
  std::string own_name;  ///< As its executable knows it.
  std::string file;
  int line = 0;
  bool disabled = false;
  std::vector<std::string> command;  ///< For a test that is a whole program.
  /// CTest's, beyond its suite's: all that a plain add_test has, or what scripts have set.
  std::vector<Record> properties = {};
  bool is_property = false;
};

/// "target=2" for a target's second declaration, and "target=1" for its first.
std::string declaration_name(const Suite& suite);
/// Whether `name`, as --suite takes it, is the suite's target or its declaration.
bool is_named(const Suite& suite, const std::string& name);

struct ListedSuite {
  Suite suite;
  std::vector<TestCase> tests;
  std::string key;  ///< Changes with its declaration, its executable and its tests.
  /// Changes with whatever its listing read. Empty when that is not known.
  std::string inputs_key;
  std::vector<std::string> read_when_listed;  ///< Paths; only for a report.
  bool stock_main = false;
};

/// What --preset asks of a run. Patterns that are empty, and numbers that are zero, ask nothing.
struct Preset {
  std::string name = {};
  std::string include_name = {};
  std::string include_label = {};
  std::string exclude_name = {};
  std::string exclude_label = {};
  bool selects_by_index = false;
  /// The fixtures whose set-ups, or clean-ups, are not added to the selected tests.
  std::string no_set_ups = {};
  std::string no_clean_ups = {};
  std::uint64_t jobs = 0;
  std::uint64_t timeout_seconds = 0;
  bool stops_on_failure = false;
  std::string resource_spec_file = {};
};

struct Project {
  std::string build_dir;
  std::string source_dir;
  std::string state_dir;
  std::string configuration;
  std::string cmake;
  std::string ctest;
  bool is_multi_config = false;
  bool has_foreign_tests = false;  ///< CTest reads more than Assay's own declarations.
  bool has_scripts = false;        ///< Some of that is CMake code, which may do anything.
  bool groups_tests = false;       ///< Each executable is one test to CTest.
  /// CTEST_CUSTOM_PRE_TEST has run, and whoever opened the project runs the step after.
  bool is_between_steps = false;
  Preset preset;
  std::vector<Record> records;  ///< All that CMake and CTest have told of the project.
  std::vector<ListedSuite> suites;
  /// Tests that Assay did not declare, where they are wanted only as fixtures.
  std::vector<ListedSuite> unselected;

  /// Wine's server outlives the job that starts it, and so would a watch of its files.
  bool may_be_watched() const {
    return suites.empty() || !suites.front().suite.is_for_other_system();
  }
  bool is_pack() const { return cmake.empty(); }
};

/// What the tests are wanted for. A report is of those that last ran, whatever its own variables.
enum class Purpose { run, list, report };

struct ProjectOptions {
  std::string build_dir;  ///< Empty: the preset's, or one that is found from this folder.
  std::string configuration;
  std::string preset;
  bool no_build = false;
  /// A target of the build runs this, after all that CMake knows the tests to need.
  bool is_build_step = false;
  /// Adds a suite of kind "ctest" for the tests that Assay did not declare.
  bool with_foreign_tests = false;
  /// CTest is about to read the tests: builds what it may run, and lists none of its own.
  bool for_ctest = false;
  /// CTest has started this for the cases of one executable, and sees to all around them.
  bool is_group = false;
  /// Runs CTEST_CUSTOM_PRE_TEST before any test is listed.
  bool begins_steps = false;
  /// Gives an executable that is not built one failing test, where it would be an error.
  bool allow_unbuilt = false;
  /// The same for the suites of which this says that no test is to run.
  std::function<bool(const Suite&)> is_unwanted = [](const Suite&) { return false; };
  /// As --suite: only these need to be built and listed. Empty for all.
  std::string only_suite;
  /// Gives those of the declared suites that are enough to build and list, with no test that Assay
  /// did not declare; or nothing, when it may take the whole project.
  std::function<std::optional<std::vector<ListedSuite>>(const Project&, std::vector<ListedSuite>)>
      narrow;
  Purpose purpose = Purpose::run;
};
/// Adds -B, -C, --preset and --no-build, which is hidden where it is already set.
void add_options(std::vector<Option>& options, ProjectOptions& project);

/// The project with no suites, and nothing built. Throws Error when the folder is no build of a
/// project with Assay.
Project find_project(const ProjectOptions& options);

/// Finds the project, builds the tests unless told not to, and lists those of each executable that
/// has changed. Throws BuildFailed when the build or a listing fails.
Project open_project(const ProjectOptions& options);

}  // namespace assay::detail
