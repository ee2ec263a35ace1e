// Projects that were written for gtest_discover_tests.
#include <gmock/gmock.h>

#include "adoption.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The project with one added dependency, and one changed line for each test target.
Files adopted(const std::string& folder) {
  Files files = files_in("integration/adoption/" + folder);
  for (auto& [name, text] : files) {
    text = detail::replace_all(text, "include(GoogleTest)\n",
                               "include(GoogleTest)\nfind_package(Assay REQUIRED)\n");
    text = detail::replace_all(text, "gtest_discover_tests(", "assay_discover_tests(");
  }
  return files;
}

SampleProject old_project() { return SampleProject::shared(adopted("old")); }

TEST(OldProject, KeepsCxx11WithoutExceptionsOrRtti) {
  SampleProject project = old_project();
  expect_right_verdicts(project, "Plain");
  EXPECT_NE(project.ctest({"-R", "Plain.ExitsMidway"}).status, 0);
}

TEST(OldProject, LoadsNoLibraryThatItDoesNotUse) {
  const SampleProject project = old_project();
  EXPECT_THAT(run_tool({"ldd", project.executable("plain")}).checked().out,
              Not(HasSubstr("pcre2")));
  // It loads glibc's plugins, which a static link warns of.
  EXPECT_THAT(run_tool({"nm", "--undefined-only", project.executable("plain")}).checked().out,
              Not(HasSubstr("getpwuid_r")));
}

TEST(OldProject, KeepsAMainThatStartsThreads) {
  SampleProject project = old_project();
  expect_right_verdicts(project, "Threaded");
}

TEST(OldProject, KeepsTestsInASharedLibrary) {
  SampleProject project = old_project();
  expect_right_verdicts(project, "Plugin");
}

TEST(OldProject, KeepsItsWaysOfLinking) {
  SampleProject project = old_project();
  for (const std::string way : {"archive", "optimised", "overwritten", "moved", "combined"}) {
    expect_right_verdicts(project, way + "/Linked");
  }
}

TEST(OldProject, KeepsAMainInASharedLibraryWithEachLinker) {
  SampleProject project = old_project();
  for (const std::string linker : {"bfd", "gold", "lld", "mold"}) {
    expect_right_verdicts(project, linker + "/Linked");
  }
  const ToolRun run = project.assay({"run", "-R", "InLibrary"});
  EXPECT_THAT(run.out, HasSubstr("4 passed, 0 failed")) << run;
}

TEST(OldProject, KeepsAnEmulatorInANativeBuild) {
  SampleProject project = old_project();
  expect_right_verdicts(project, "emulated/Linked");
  EXPECT_THAT(project.ctest({"-V", "-R", "emulated/Linked.Passes"}).out,
              testing::ContainsRegex("[0-9]: under the emulator"));
}

TEST(OldProject, KeepsTheSettingsOfOneFolderOutOfAnother) {
  SampleProject project(adopted("folders"), {"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  expect_right_verdicts(project, "Second");
  EXPECT_THAT(compile_commands(project, "assay_gtest.dir"),
              testing::Contains(HasSubstr("-DFOR_THE_FIRST_FOLDER")));
}

TEST(OldProject, KeepsAStaticLink) {
  SampleProject project = old_project();
  if (!detail::os::exists(project.executable("static", "linking"))) {
    GTEST_SKIP() << "a sanitizer or a shared GoogleTest rules out -static";
  }
  expect_right_verdicts(project, "static/Linked");
}

TEST(OldProject, SharesAssayWithItsSubproject) {
  SampleProject project = old_project();
  expect_right_verdicts(project, "Subproject");
}

TEST(OldProject, KeepsItsOwnCheckTarget) {
  SampleProject project = old_project();
  EXPECT_THAT(project.build("check").checked().out, HasSubstr("the old check target"));
  const ToolRun ours = project.build("assay-check");
  EXPECT_NE(ours.status, 0);
  EXPECT_THAT(ours.text(), HasSubstr("Plain.Fails"));
}

TEST(OldProject, KeepsItsVendoredGoogleTest) {
  SampleProject project(adopted("vendored"));
  project.build().checked();
  expect_right_verdicts(project, "Vendored");
  EXPECT_THAT(run_tool({"ldd", project.executable("vendored")}).out,
              HasSubstr(project.binary("lib/")));
}

TEST(OldProject, KeepsAGoogleTestThatNoKnownTargetStandsFor) {
  SampleProject project(adopted("renamed"));
  EXPECT_THAT(project.build("assay_gtest").checked().out, HasSubstr("getting GoogleTest"));
  expect_right_verdicts(project, "Renamed");
  EXPECT_THAT(compile_commands(project, "assay_gtest.dir"),
              testing::Contains(testing::AllOf(HasSubstr("-DGTEST_OUR_SETTING"),
                                               HasSubstr(project.source("third_party")))));
}

TEST(OldProject, GoesBackToGtestDiscoverTestsWithSupervisionOff) {
  SampleProject project(adopted("old"), {"-DASSAY_SUPERVISE=OFF"});
  project.replace("CMakeLists.txt", "assay_discover_tests(plain",
                  R"(assay_discover_tests(plain TIMEOUT 50 ENVIRONMENT A=1 B=2
                                          PROPERTIES LABELS "first;second")");
  EXPECT_THAT(project.configure().checked().text(), HasSubstr("ASSAY_SUPERVISE is OFF"));
  project.build("plain").checked();
  EXPECT_THAT(project.ctest({"-C", "Debug", "--show-only=json-v1", "-L", "second"}).out,
              testing::AllOf(HasSubstr("\"A=1\""), HasSubstr("\"B=2\""), HasSubstr("\"TIMEOUT\"")));

  EXPECT_THAT(run_tool({"nm", "-C", project.executable("plain")}).checked().out,
              Not(HasSubstr("assay::")));
  EXPECT_NE(project.ctest({"-C", "Debug", "-R", "Plain.Fails"}).status, 0);
  // Only a supervisor sees that this one never finished.
  EXPECT_EQ(project.ctest({"-C", "Debug", "-R", "Plain.ExitsMidway", "--no-tests=error"}).status,
            0);
}

TEST(OldProject, KeepsTheSeamsForProductionCodeWithSupervisionOff) {
  SampleProject project(Files{{"CMakeLists.txt",
                               "add_executable(app app.cpp)\n"
                               "target_link_libraries(app PRIVATE Assay::seams)\n"},
                              {"app.cpp",
                               "#include <assay/seams/file_system.hpp>\n"
                               "#include <assay/seams/system_info.hpp>\n"
                               "int main() { return !assay::RealFs().exists(\"/\") || "
                               "assay::RealSys().cpu_count() < 1; }\n"}},
                        {"-DASSAY_SUPERVISE=OFF"});
  project.run("app").checked();
}

TEST(OldProject, FallsBackWithACompilerThatIsTooOld) {
  SampleProject project(adopted("renamed"));
  project.replace("CMakeLists.txt", "find_package(Assay",
                  "set(CMAKE_CXX_COMPILER_VERSION 10.5)\nfind_package(Assay");
  EXPECT_THAT(project.configure().checked().text(),
              HasSubstr(" 10.5, and Assay needs GCC 11, Clang 14"));
  EXPECT_THAT(compile_commands(project, "assay"), testing::IsEmpty());
}

TEST(OldProject, FallsBackWhenCrossCompiling) {
  SampleProject project(adopted("old"), {"-DCMAKE_SYSTEM_NAME=Linux"});
  EXPECT_THAT(project.configure().checked().text(), HasSubstr("cross-compiling"));
  EXPECT_THAT(detail::os::read_file(project.binary("CMakeCache.txt")), Not(HasSubstr("PCRE2")));
}

}  // namespace
}  // namespace assay::samples
