// A build folder whose files are cut short, copied or another user's.
#include <unistd.h>

#include <assay/test.hpp>
#include <filesystem>

#include "sample.hpp"

namespace assay::samples {
namespace {

Files one_of_each() {
  return {{"CMakeLists.txt", R"(
    assay_add_program_test(told COMMAND sh -c "exit $STATUS")
    add_test(NAME other COMMAND true))"}};
}

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

TEST(Damage, ToAnyKeptListIsMended) {
  SampleProject project = answer_sample();
  const Verdicts all = verdicts_of_ctest(project.ctest().checked());
  for (const char* folder : {"/ctest/", "/lists/"}) {
    for (const bool zeroes : {false, true}) {
      for (const std::string& file : files_below(project.binary(".assay"))) {
        if (file.find(folder, project.binary().size()) == std::string::npos ||
            file.ends_with("/key"))
          continue;
        const std::size_t size = os::read_file(file).size();
        os::overwrite_file(file, zeroes ? os::read_file(file).replace(size / 2, 1, 1, '\0') : "");
      }
      EXPECT_EQ(verdicts_of_ctest(project.ctest()), all) << folder;
    }
  }
}

TEST(Damage, ToWhatCMakeWroteIsMendedOrNamed) {
  SampleProject project(one_of_each());
  const Context failing = {.env = {"STATUS=1"}};
  const Verdicts both = {{"told", Status::failed}, {"other", Status::passed}};
  project.configure().checked();
  for (const std::string& file : files_below(project.binary(".assay"))) {
    const std::string text = os::read_file(file);
    if (file.find("/Rel") != std::string::npos || file.find("/MinSize") != std::string::npos)
      continue;
    os::overwrite_file(file, text.substr(0, text.size() / 2));
    const ToolRun unmended = project.ctest({}, {.env = {"ASSAY_BUILD=0"}});
    EXPECT_THAT(one_line(unmended.err), HasSubstr("damaged")) << file;
    EXPECT_EQ(verdicts_of_ctest(project.ctest({}, failing)), both) << file;
  }
  os::overwrite_file(project.binary(".assay-tests.cmake"), "");
  const ToolRun run = project.ctest();
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(one_line(run.err), HasSubstr("is damaged. Run cmake again"));
}

TEST(Damage, CtestInACopyOfABuildSaysWhatItIs) {
  SampleProject project(one_of_each());
  project.configure().checked();
  const std::string copy = assay::temp_dir() / "copy";
  os::copy_tree(project.binary(), copy);
  const ToolRun run = project.ctest({}, {.cwd = copy});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.err,
              HasSubstr("was made at " + project.binary() + " and has been moved or copied"));
}

TEST(Damage, APassDoesNotOutliveARunThatCouldNotReplaceIt) {
  if (geteuid() != 0) GTEST_SKIP() << "it takes root to be two users";
  const os::TemporaryFolder folder("/tmp");
  const std::string build = folder.path() + "/build";
  const std::string prefix = folder.path() + "/prefix";
  os::copy_tree(toolchain().prefix, prefix);
  os::publish_file(folder.path() + "/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(Sample NONE)
    find_package(Assay REQUIRED)
    enable_testing()
    assay_add_program_test(told COMMAND sh -c "exit $STATUS"))");
  run_tool({toolchain().cmake, "-S", folder.path(), "-B", build, "-DCMAKE_PREFIX_PATH=" + prefix})
      .checked();
  run_tool({"chown", "-R", "65534", folder.path()}).checked();
  const auto assay_as = [&](const std::string& user, const std::string& command,
                            const std::string& status) {
    return run_tool({"setpriv", "--reuid=" + user, prefix + "/bin/assay", command, "--no-build"},
                    {.env = {"STATUS=" + status, "TMPDIR=/tmp"}, .cwd = build});
  };
  assay_as("0", "run", "0").checked();
  EXPECT_EQ(assay_as("65534", "run", "1").status, 1);
  for (const char* user : {"0", "65534"}) EXPECT_EQ(assay_as(user, "report", "").status, 1) << user;
  assay_as("0", "run", "0").checked();
  EXPECT_EQ(assay_as("65534", "report", "").status, 0);
}

}  // namespace
}  // namespace assay::samples
