// A build folder as the harness sees it: its declarations, and the tests that were found in them.
#pragma once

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
  std::vector<std::string> labels;   ///< Beyond its suite's.
  int ctest_number = 0;              ///< For a test that only CTest can run; else 0.
};

struct ListedSuite {
  Suite suite;
  std::vector<TestCase> tests;
  bool stock_main = false;
  std::string fresh_reason;  ///< Why listing showed that it cannot start warm, or empty.
};

struct Project {
  std::string build_dir;
  std::string source_dir;
  std::string state_dir;
  std::string configuration;
  std::string cmake;
  std::string ctest;
  std::vector<Record> records;  ///< All that CMake wrote about the project.
  std::vector<ListedSuite> suites;
};

struct ProjectOptions {
  std::string build_dir;  ///< Empty: this folder, or ./build.
  std::string configuration;
  bool no_build = false;
  /// Adds a suite of kind "ctest" for the tests that Assay did not declare.
  bool with_foreign_tests = false;
  /// Builds what those may need, and does not list them.
  bool builds_foreign_tests = false;
  /// Gives an executable that is not built one failing test, where it would be an error.
  bool allow_unbuilt = false;
  /// The id of the one suite to build and list; empty for all.
  std::string only_suite;
};
/// Adds -B, -C and --no-build.
void add_options(std::vector<Option>& options, ProjectOptions& project);

/// Builds the tests unless told not to, and lists those of each executable that has changed.
/// Throws Error when the folder is no build of a project with Assay, and BuildFailed when the build
/// or a listing fails.
Project open_project(const ProjectOptions& options);

}  // namespace assay::detail
