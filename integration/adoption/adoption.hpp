// The projects that adopt Assay in these tests, and the check that each of them must pass.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {

/// <suite>.Passes passes and <suite>.Fails fails, under ctest and under `assay run`.
inline void expect_right_verdicts(SampleProject& project, const std::string& suite,
                                  const std::string& assay = toolchain().assay) {
  const ToolRun passing = project.ctest({"-R", "^" + suite + ".Passes$", "--no-tests=error"});
  EXPECT_EQ(passing.status, 0) << passing;
  const ToolRun failing = project.ctest({"-R", "^" + suite + ".Fails$"});
  EXPECT_THAT(failing.out, testing::HasSubstr("1 tests failed out of 1")) << failing;

  const ToolRun run = run_tool({assay, "run", "-B", project.binary(), "--json", "-R", "^" + suite});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_EQ(run.test(suite + ".Passes").status, detail::Status::passed) << run;
  EXPECT_EQ(run.test(suite + ".Fails").status, detail::Status::failed) << run;
}

/// The commands that compile sources whose object's path holds `part`.
inline std::vector<std::string> compile_commands(const SampleProject& project,
                                                 const std::string& part) {
  const std::string all = detail::os::read_file(project.binary("compile_commands.json"));
  const detail::Pattern wanted("\"command\":.* -o \\S*" + part);
  std::vector<std::string> commands;
  for (const std::string_view line : detail::lines(all)) {
    if (wanted.matches(line)) commands.emplace_back(line);
  }
  return commands;
}

/// Installs a built project into `prefix`.
inline void install(const SampleProject& project, const std::string& prefix) {
  Arguments command = {toolchain().cmake, "--install", project.binary(), "--prefix", prefix};
  if (toolchain().is_multi_config()) command.insert(command.end(), {"--config", "Debug"});
  run_tool(command).checked();
}

/// A project that uses every module of an installed Assay.
inline Files new_project() { return files_in("integration/adoption/new"); }

/// Moves the Assay that is in `installed` elsewhere, builds `new_project` against it and checks the
/// verdicts. Every caller's copy ends at the same path, so that ccache serves all but the first.
inline void expect_usable(const std::string& installed) {
  SampleProject project(new_project());
  const std::string prefix = project.source("moved to é");
  run_tool({"mv", installed, prefix}).checked();
  project.configure({"-DCMAKE_PREFIX_PATH=" + prefix}).checked();
  project.build().checked();
  EXPECT_THAT(detail::os::read_file(project.binary("CMakeCache.txt")),
              testing::HasSubstr("Assay_DIR:PATH=" + prefix));
  expect_right_verdicts(project, "Everything", prefix + "/bin/assay");
}

/// A project that builds Assay from source. `bring_assay` is the CMake code that adds it, and runs
/// once in the project and once in its subproject.
inline Files host_project(const std::string& bring_assay) {
  Files files = files_in("integration/adoption/guest");
  for (const auto& [name, text] : new_project()) files["subproject/new/" + name] = text;
  files["bring_assay.cmake"] = bring_assay;
  return files;
}

/// Copies the files that a user's build reads.
inline void copy_checkout(const std::string& folder) {
  detail::os::make_folders(folder);
  for (const std::string name : {"CMakeLists.txt", "LICENSE", "cmake", "harness", "modules"}) {
    detail::os::copy_tree(toolchain().checkout + "/" + name, folder + "/" + name);
  }
}

inline std::string add_checkout_as_subdirectory() {
  return "add_subdirectory([[" + toolchain().checkout + "]] assay)";
}

}  // namespace assay::samples
