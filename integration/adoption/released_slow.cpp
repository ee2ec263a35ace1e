// What a user wrote and stored with the first release must work, unchanged, with this build.
#include <gmock/gmock.h>

#include "assay/test.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

constexpr const char* release = "98a315a";

ToolRun git(const Arguments& arguments) {
  Arguments command = {"git", "-c", "safe.directory=*", "-C", toolchain().checkout};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_tool(command);
}

struct Released : testing::Test {
  void SetUp() override {
    if (git({"cat-file", "-e", release}).status != 0)
      GTEST_SKIP() << "this checkout's history lacks the commit " << release;
    const std::string archive = (temp_dir() / "release.tar").string();
    git({"archive", "-o", archive, release, "examples", "docs", "README.md", "integration/docs"})
        .checked();
    run_tool({"tar", "-xf", archive, "-C", folder}).checked();
  }

  /// An update must find nothing to change, since the stored files still mean what they did.
  static void expect_all_pass(const Files& files, std::size_t least) {
    SampleProject project(files);
    const ToolRun run = project.assay({"run", "--json"});
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_GE(run.tests().size(), least);
    for (const detail::Outcome& test : run.tests())
      EXPECT_EQ(test.status, detail::Status::passed) << test.name;
    project.ctest({"-j2"}).checked();
    project.assay({"update"}).checked();
    for (const auto& [name, text] : files) {
      if (name == "CMakeLists.txt") continue;
      EXPECT_EQ(project.read(name), text) << name;
    }
  }

  Scratch unpacked;
  std::string folder = unpacked.path().string();
};

TEST_F(Released, ExamplesPassWithTheirStoredFiles) {
  expect_all_pass(files_in(folder + "/examples"), 20);
}

TEST_F(Released, SamplesOfTheDocsPass) {
  Files files = files_in(folder);
  // The release's own script joins each page's code. These stand in for the build around it.
  files["CMakeLists.txt"] = R"(
function(_assay_glob result pattern)
  file(GLOB_RECURSE files "${pattern}")
  set(${result} "${files}" PARENT_SCOPE)
endfunction()
function(_assay_own_test target)
  target_compile_features(${target} PRIVATE cxx_std_20)
endfunction()
add_library(assay_http ALIAS Assay::http)
add_executable(assay_cli IMPORTED GLOBAL)
get_target_property(binary Assay::cli LOCATION)
set_target_properties(assay_cli PROPERTIES IMPORTED_LOCATION "${binary}")
add_subdirectory(integration/docs)
)";
  expect_all_pass(files, 30);
}

}  // namespace
}  // namespace assay::samples
