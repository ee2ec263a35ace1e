// Each of these compiles all of Assay.
#include <gmock/gmock.h>

#include <assay/test.hpp>

#include "adoption.hpp"
#include "assay/system/environment.hpp"

namespace assay::samples {
namespace {

/// Makes `folder` a git repository of the files that a user's build reads.
void publish_checkout(const std::string& folder) {
  copy_checkout(folder);
  const Context there = {.env = {"GIT_CONFIG_GLOBAL=" + folder + "/no-config"}, .cwd = folder};
  run_tool({"git", "init", "--initial-branch=main"}, there).checked();
  run_tool({"git", "add", "."}, there).checked();
  run_tool({"git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m",
            "Release"},
           there)
      .checked();
}

TEST(FromSource, FetchContentFromGitBuildsBesideTheProjectsOwnLibraries) {
  const std::string repository = temp_dir() / "assay";
  publish_checkout(repository);
  SampleProject project(host_project("FetchContent_Declare(Assay GIT_REPOSITORY [[file://" +
                                     repository +
                                     "]] GIT_TAG main)\nFetchContent_MakeAvailable(Assay)"));
  const std::string assay = project.executable("assay", "_deps/assay-build/harness");
  project.ctest({"-N"}).checked();
  EXPECT_FALSE(detail::os::exists(assay));
  EXPECT_THAT(project.ctest({"-R", "Own.Passes"}).checked().text(),
              testing::Not(testing::HasSubstr("warning")));

  expect_right_verdicts(project, "Own", assay);
  expect_right_verdicts(project, "Everything", assay);

  const std::string prefix = temp_dir() / "installed";
  install(project, prefix);
  EXPECT_EQ(run_tool({"find", prefix, "-type", "f"}).out, prefix + "/bin/own\n");
}

TEST(FromSource, AddSubdirectoryBuildsBesideTheProjectsOwnLibraries) {
  SampleProject project(host_project(add_checkout_as_subdirectory()));
  project.build().checked();
  const std::string assay = project.executable("assay", "assay/harness");
  expect_right_verdicts(project, "Own", assay);
  expect_right_verdicts(project, "Everything", assay);

  // The instrumented build has Assay as its guest too.
  const ToolRun fuzzed =
      run_tool({assay, "fuzz", "-B", project.binary(), "--time", "1", "--json"}).checked();
  EXPECT_GT(fuzzed.test("Everything.Holds").property.value().cases, 1000) << fuzzed;
}

/// Builds a new project with Assay and GoogleTest as its subfolders.
void expect_guest_works_with(const Arguments& options) {
  Files files = new_project();
  files["CMakeLists.txt"].insert(0,
                                 "cmake_minimum_required(VERSION 3.22)\nproject(Sample CXX)\n"
                                 "enable_testing()\nadd_subdirectory(/usr/src/googletest gtest)\n" +
                                     add_checkout_as_subdirectory() + "\n");
  SampleProject project(files, options);
  project.build().checked();
  expect_right_verdicts(project, "Everything", project.executable("assay", "assay/harness"));
}

TEST(FromSource, BuildsWithLibcxx) {
  expect_guest_works_with({"-DCMAKE_CXX_COMPILER=clang++-16", "-DCMAKE_CXX_FLAGS=-stdlib=libc++"});
}

TEST(FromSource, BuildsWithCoverage) { expect_guest_works_with({"-DCMAKE_CXX_FLAGS=--coverage"}); }

TEST(FromSource, WorksInAProjectWithANewerFmtAsItDoesInstalled) {
  const std::string prefix = detail::os::get_variable("NEWEST_FMT_PREFIX").value_or("");
  if (prefix.empty()) GTEST_SKIP() << "run ./dev test --all with micromamba on PATH";

  // As a guest, Assay is compiled with the project's fmt. Installed, it has its own.
  for (const bool is_guest : {true, false}) {
    Files files = new_project();
    files["CMakeLists.txt"] =
        "cmake_minimum_required(VERSION 3.22)\nproject(Sample CXX)\n"
        "enable_testing()\nlist(PREPEND CMAKE_PREFIX_PATH [[" +
        prefix + "]])\n" + (is_guest ? add_checkout_as_subdirectory() : "find_package(Assay)") +
        "\nfind_package(fmt 12 REQUIRED)\n" + files["CMakeLists.txt"] +
        "target_link_libraries(everything PRIVATE fmt::fmt-header-only)";
    files["everything.cpp"] += R"(#include <fmt/format.h>
TEST(Fmt, Passes) { EXPECT_SNAPSHOT(fmt::format("{:?}", "a"), "\"a\""); }
TEST(Fmt, Fails) { EXPECT_LT(FMT_VERSION, 120000); })";
    SampleProject project(files);
    project.build().checked();
    const std::string assay =
        is_guest ? project.executable("assay", "assay/harness") : toolchain().assay;
    expect_right_verdicts(project, "Everything", assay);
    expect_right_verdicts(project, "Fmt", assay);
  }
}

// The header-only libraries are laid out from their installed copies. The two compiled ones need
// their sources, which `./dev test --all` takes from the distribution.
TEST(FromSource, BuildsAndInstallsWithEveryDependencyDownloaded) {
  const std::string sources = toolchain().checkout + "/.cache/sources";
  if (!detail::os::exists(sources + "/pcre2")) {
    GTEST_SKIP() << "run ./dev test --all, which fills " << sources;
  }

  SampleProject project(
      {{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(Sample CXX)\n" +
                              add_checkout_as_subdirectory()}});
  detail::os::make_folders(project.source("headers/include"));
  for (const std::string name : {"fmt", "nlohmann", "CLI"}) {
    detail::os::copy_tree("/usr/include/" + name, project.source("headers/include/" + name));
  }
  detail::os::copy_tree("/usr/include/dtl", project.source("headers/dtl"));
  const std::string given = "-DFETCHCONTENT_SOURCE_DIR_ASSAY_";
  Arguments options = {"-DASSAY_INSTALL=ON", "-DASSAY_HTTP=OFF",
                       given + "PCRE2=" + sources + "/pcre2",
                       given + "PUGIXML=" + sources + "/pugixml"};
  for (const std::string name : {"FMT", "JSON", "CLI11", "DTL"}) {
    options.push_back(given + name + "=" + project.source("headers"));
  }
  project.configure(options).checked();
  project.build().checked();

  const std::string prefix = temp_dir() / "prefix";
  install(project, prefix);
  const std::string symbols = run_tool({"nm", prefix + "/bin/assay"}).checked().out;
  EXPECT_NE(symbols.find(" T assay_pcre2_compile_8"), std::string::npos);
  EXPECT_EQ(symbols.find(" pcre2_"), std::string::npos);
  EXPECT_EQ(symbols.find(" _pcre2_"), std::string::npos);
  expect_usable(prefix);
}

}  // namespace
}  // namespace assay::samples
