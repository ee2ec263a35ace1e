// Assay as an installed package.
#include <gmock/gmock.h>

#include <assay/test.hpp>
#include <set>

#include "adoption.hpp"
#include "assay/base/text.hpp"
#include "assay/system/process.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Packs this build with CPack, and gives the package's path.
std::string make_package(const std::string& generator, const std::string& ending) {
  const std::string folder = temp_dir() / "packages";
  run_tool({toolchain().cpack, "--config", toolchain().build + "/CPackConfig.cmake", "-G",
            generator, "-B", folder})
      .checked();
  for (const std::string& name : detail::os::list_folder(folder)) {
    if (name.ends_with(ending)) return folder + "/" + name;
  }
  throw std::runtime_error("cpack made no " + ending);
}

TEST(Installed, WorksAfterItsPrefixIsMoved) {
  const std::string prefix = temp_dir() / "prefix";
  run_tool({toolchain().cmake, "--install", toolchain().build, "--prefix", prefix}).checked();
  expect_usable(prefix);
}

TEST(Installed, NamesNoFolderOfTheMachineThatBuiltIt) {
  const ToolRun found = run_tool({"grep", "-rIF", "-e", toolchain().checkout, "-e",
                                  toolchain().build, "-e", "/usr/lib", toolchain().prefix});
  EXPECT_EQ(found.status, 1) << found;
}

TEST(Installed, HasFewHeaders) {
  const ToolRun found = run_tool({"find", toolchain().prefix, "-name", "*.hpp"}).checked();
  EXPECT_LE(std::ranges::count(found.out, '\n'), 50) << found;
}

TEST(Installed, WrapsThreeCallsOrInAPortableBuildNone) {
  SampleProject project(Files{{"CMakeLists.txt", "assay_add_unit_tests(one SOURCES one.cpp)"},
                              {"one.cpp", "#include <gtest/gtest.h>\nTEST(One, Passes) {}"}});
  project.configure().checked();
  const auto found = [&](const std::string& pattern) {
    const ToolRun run = run_tool({"grep", "-rhoIE", "-e", pattern, project.binary()});
    const auto words = detail::lines(run.out);
    return std::set(words.begin(), words.end()).size();
  };
  EXPECT_EQ(found("--wrap=[A-Za-z0-9_]+"), detail::os::can_fork() ? 3U : 0U);
  EXPECT_EQ(found("-fno-access-control"), detail::os::can_fork() ? 1U : 0U);
}

TEST(Installed, HasNoSymbolOfAUsersFmtJsonOrDtl) {
  const std::string symbols =
      run_tool({"find", toolchain().prefix, "-name", "*.a", "-exec", "nm", "-C", "{}", "+"})
          .checked()
          .out;
  for (const std::string name : {"fmt::", "nlohmann::", "dtl::"}) {
    EXPECT_EQ(detail::replace_all(symbols, "assay_" + name, "").find(name), std::string::npos)
        << name;
  }
  EXPECT_NE(symbols.find("assay_fmt::"), std::string::npos);
}

TEST(Installed, IsFoundFromASubfolderForTheWholeProject) {
  SampleProject project({{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(Sample CXX)
enable_testing()
add_subdirectory(first)
find_package(Assay 0.1 REQUIRED)
assay_add_unit_tests(later SOURCES later.cpp))"},
                         {"first/CMakeLists.txt", "find_package(Assay REQUIRED)"},
                         {"later.cpp", ""}});
  const ToolRun run = project.configure();
  EXPECT_EQ(run.status, 0) << run;
}

TEST(Installed, FetchesGoogleTestForAProjectWithNone) {
  SampleProject project(
      {{"CMakeLists.txt", "assay_add_unit_tests(t SOURCES t.cpp)"}, {"t.cpp", ""}},
      {"-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON",
       "-DFETCHCONTENT_SOURCE_DIR_GOOGLETEST=/usr/src/googletest"});
  project.configure().checked();
  EXPECT_TRUE(detail::os::exists(project.binary("_deps/googletest-build/googlemock")));
  EXPECT_THAT(detail::os::read_file(
                  project.binary("_deps/googletest-build/googletest/cmake_install.cmake")),
              Not(HasSubstr("file(INSTALL")));
}

TEST(Installed, NeedsNoCompilerOrGoogleTestWhereNoTestDoes) {
  SampleProject project(
      Files{{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(Sample NONE)
find_package(Assay REQUIRED)
enable_testing()
assay_add_program_test(Script.Passes COMMAND true)
assay_add_program_test(Script.Fails COMMAND false))"}},
      {"-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"});
  expect_right_verdicts(project, "Script");
}

TEST(Installed, GivesItsHeadersToAProjectThatDeclaresNoTests) {
  SampleProject project({{"CMakeLists.txt",
                          "add_executable(t t.cpp)\n"
                          "target_link_libraries(t Assay::assay)"},
                         {"t.cpp", ""}},
                        {"-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
  project.configure().checked();
  EXPECT_THAT(compile_commands(project, "/t.dir"),
              testing::Contains(HasSubstr("assay/gtest/include")));
}

TEST(Installed, TellsASourceBeforeCxx20WhatItsHeadersNeed) {
  const ToolRun run = run_tool({toolchain().compiler, "-std=c++17", "-E", "-x", "c++", "-",
                                "-I" + toolchain().prefix + "/include"},
                               {.input = "#include <assay/faults.hpp>\n"});
  EXPECT_THAT(run.err, HasSubstr("Assay's headers need C++20"));
}

TEST(LargeProject, HasBuildFilesThatGrowAsItDoes) {
  SampleProject project(Files{{"CMakeLists.txt", R"(foreach(index RANGE 1 ${COUNT})
  assay_add_unit_tests(tests_of_part_${index} SOURCES t.cpp)
endforeach())"},
                              {"t.cpp", ""}});
  const auto bytes_for = [&](const std::string& count) {
    project.configure({"-DCOUNT=" + count}).checked();
    return std::stoll(run_tool({"du", "-bs", project.binary()}).checked().out);
  };
  const long long small = bytes_for("40");
  EXPECT_LT(bytes_for("320"), small * 9);
}

TEST(LargeProject, RunsJustTheChangedOneOfManySuites) {
  Files files = {{"CMakeLists.txt", R"(foreach(index RANGE 1 40)
  assay_add_program_test(t${index} COMMAND sh ${CMAKE_SOURCE_DIR}/${index}.sh)
endforeach())"}};
  for (int index = 1; index <= 40; ++index) files[std::to_string(index) + ".sh"] = "";
  SampleProject project(files);
  EXPECT_THAT(project.build("check-changed").checked().out, HasSubstr("40 passed"));
  for (const char* script : {"2.sh", "34.sh"}) {
    project.write(script, "true");
    EXPECT_THAT(project.build("check-changed").checked().out, HasSubstr("left out 39 tests"));
  }
}

TEST(Package, TheTarballWorksWhereverItIsUnpacked) {
  const std::string folder = temp_dir() / "unpacked";
  detail::os::make_folders(folder);
  run_tool({"tar", "-xf", make_package("TGZ", ".tar.gz"), "--strip-components=1", "-C", folder})
      .checked();
  expect_usable(folder);
}

TEST(Package, TheDebInstallsAndWorks) {
  const std::string package = make_package("DEB", ".deb");
  EXPECT_THAT(run_tool({"dpkg-deb", "--field", package, "Depends"}).out, HasSubstr("libstdc++6"));

  // A root of its own has no other package, so the dependencies cannot be met there.
  const std::string root = temp_dir() / "root";
  detail::os::make_folders(root + "/var/lib/dpkg");
  run_tool({"dpkg", "--root=" + root, "--log=" + root + "/log", "--force-not-root,depends,bad-path",
            "--install", package})
      .checked();
  expect_usable(root + "/usr");
}

}  // namespace
}  // namespace assay::samples
