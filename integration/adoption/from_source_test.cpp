// Assay as a guest in a user's build. The tests that compile all of it are in from_source_slow.cpp.
#include <gmock/gmock.h>

#include <assay/test.hpp>

#include "adoption.hpp"

namespace assay::samples {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(FromSource, BringsNoneOfItsTestsWarningsOrFlags) {
  SampleProject project(host_project(add_checkout_as_subdirectory()));
  EXPECT_THAT(project.configure().checked().text(), Not(HasSubstr("Warning")));

  EXPECT_THAT(
      compile_commands(project, "own.dir"),
      AllOf(Not(testing::IsEmpty()), testing::Each(Not(testing::ContainsRegex(
                                         " -w |-g0|-fexceptions|-Wshadow|\\+\\+20|=assay_")))));
  EXPECT_THAT(
      compile_commands(project, "assay_outcome.dir"),
      AllOf(Not(testing::IsEmpty()),
            testing::Each(AllOf(
                HasSubstr(" -w "), HasSubstr("-O1"), HasSubstr("-fPIC"), HasSubstr("-fexceptions"),
                HasSubstr("-DHOST_ABI"),
                Not(testing::ContainsRegex("(-I|-isystem )\\S*own_fmt| -D |JSON_|PUGIXML_"))))));
  EXPECT_THAT(compile_commands(project, "(_tests|_integration|_properties).dir"),
              testing::IsEmpty());
  EXPECT_THAT(detail::os::read_file(project.binary("CMakeCache.txt")),
              Not(testing::ContainsRegex("\n(BUILD_TESTING|CPACK_|CMAKE_BUILD_TYPE:STRING=Rel)")));
}

TEST(FromSource, LeavesTheStaticLinksOfAProjectInCWorking) {
  SampleProject project(Files{{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(InC C)
string(APPEND CMAKE_EXE_LINKER_FLAGS " -static")
)" + add_checkout_as_subdirectory() + R"(
enable_language(CXX)
add_executable(mixed main.cpp part.c))"},
                              {"main.cpp", "int main() {}"},
                              {"part.c", "int part;"}},
                        {"-DCMAKE_CXX_COMPILER=" + toolchain().compiler,
                         "-DCMAKE_CXX_FLAGS=", "-DCMAKE_EXE_LINKER_FLAGS="});
  project.build("mixed").checked();
  EXPECT_THAT(run_tool({"file", project.executable("mixed")}).out, HasSubstr("statically linked"));
}

TEST(FromSource, SaysWhyAFirstCtestCannotBuildTheBinary) {
  SampleProject project(host_project(add_checkout_as_subdirectory() + R"(
    add_custom_target(tests_in_a_step COMMAND ${CMAKE_CTEST_COMMAND} WORKING_DIRECTORY ${CMAKE_BINARY_DIR}))"),
                        {"-DCMAKE_CXX_COMPILER_LAUNCHER=false"});
  project.write("subproject/CMakeLists.txt", "");
  const auto expect_refusal = [](const ToolRun& run, const char* reason) {
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(detail::replace_all(run.text(), "\n  ", " "), HasSubstr(reason));
  };
  expect_refusal(project.ctest({}, {.env = {"ASSAY_BUILD=0"}}), "ASSAY_BUILD=0 forbids");
  expect_refusal(project.ctest(), "the build failed");
  if (toolchain().generator.starts_with("Ninja")) {
    expect_refusal(project.build("tests_in_a_step"), "Ninja is building in this folder");
  }
}

TEST(FromSource, FindsItsSourcesInAFolderWithBracketsSpacesAndAccents) {
  SampleProject project(host_project("add_subdirectory(${CMAKE_SOURCE_DIR}/${copy} assay)"),
                        {"-Dcopy=third party [é]"});
  copy_checkout(project.source("third party [é]"));
  project.configure().checked();
  EXPECT_THAT(compile_commands(project, "assay_outcome.dir"), Not(testing::IsEmpty()));
}

TEST(FromSource, BuildsAndSeeksNothingOnAnotherSystem) {
  SampleProject project(host_project(add_checkout_as_subdirectory()),
                        {"-DCMAKE_SYSTEM_NAME=FreeBSD"});
  project.write("subproject/CMakeLists.txt", "");
  EXPECT_THAT(project.configure().checked().text(), HasSubstr("FreeBSD, not Linux"));
  EXPECT_THAT(compile_commands(project, "assay"), testing::IsEmpty());
  EXPECT_THAT(detail::os::read_file(project.binary("CMakeCache.txt")), Not(HasSubstr("ASSAY_FMT")));
}

TEST(FromSource, TakesADependencyFromTheFolderThatFetchContentIsGiven) {
  SampleProject project(host_project(add_checkout_as_subdirectory()));
  project.write("dtl/dtl/dtl.hpp", "");
  project.configure({"-DFETCHCONTENT_SOURCE_DIR_ASSAY_DTL=" + project.source("dtl")}).checked();
  EXPECT_THAT(compile_commands(project, "assay_snapshot.dir"),
              testing::Contains(HasSubstr("-isystem " + project.source("dtl"))));
}

TEST(FromSource, DeclaresAPinnedDownloadForADependencyThatIsNotInstalled) {
  SampleProject project(
      host_project(add_checkout_as_subdirectory()),
      {"-DCMAKE_FIND_ROOT_PATH=/nonexistent", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
       "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"});
  EXPECT_THAT(
      project.configure().text(),
      HasSubstr("<fmt/core.h> is not installed; downloading https://github.com/fmtlib/fmt/"));
}

}  // namespace
}  // namespace assay::samples
