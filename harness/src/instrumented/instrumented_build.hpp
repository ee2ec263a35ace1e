// A second build of the user's project, with other flags, for the commands that need instrumented
// code. It lies under the user's .assay/, and is configured from the user's cache and toolchain.
// The user edits no CMake file, and their own build stays as it is.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/run.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

/// Options are as CMake takes them, with generator expressions and "SHELL:", and come after all of
/// the project's own. No MEMORY_LIMIT holds in such a build.
struct Instrumentation {
  std::string name = {};  ///< Of the command, and of the build's folder.
  /// For all the C and C++ that the project compiles, but for GoogleTest and Assay.
  std::vector<std::string> project_options = {};
  std::vector<std::string> framework_options = {};  ///< For those two.
  std::vector<std::string> link_options = {};       ///< For each executable and shared library.
  std::vector<std::string> shared_link_options = {};
  /// For each executable. The libraries are CMake targets, such as one of Assay's.
  std::vector<std::string> program_link_options = {};
  std::vector<std::string> program_libraries = {};
  /// For each that has GoogleTest tests.
  std::vector<std::string> test_link_options = {};
  std::vector<std::string> test_libraries = {};
  /// While it is built and listed, as that runs some of its programs.
  os::EnvironmentChanges build_environment = {};
};

/// `options`, with spaces between them, as one that applies only under the compiler `id`.
std::string for_compiler(std::string_view id, std::string_view options);

struct InstrumentedBuild {
  /// Only the suites that the chosen tests need are sure to be built.
  std::unique_ptr<Project> project;
  /// For each chosen test in turn, the same test in `project`, under the same name.
  std::vector<SelectedTest> tests;
};

/// Configures the build if need be, and brings what `chosen` need up to date. What the tools print
/// goes to standard error. Throws BuildFailed.
InstrumentedBuild open_instrumented(const Project& project, const Instrumentation& how,
                                    const std::vector<SelectedTest>& chosen);

}  // namespace assay::detail
