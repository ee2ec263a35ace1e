// A list of tests is used again only while all that it was made from is unchanged.
#include <assay/test.hpp>
#include <filesystem>
#include <thread>

#include "sample.hpp"

namespace assay::samples {
namespace {

class ListReuse : public testing::Test {
 protected:
  void declare(const std::string& keywords) const {
    project.write("more.cmake", R"(
      add_library(reader SHARED reader.cpp)
      add_executable(reads $<TARGET_OBJECTS:cases>)
      target_link_libraries(reads reader GTest::gtest_main)
      assay_discover_tests(reads TEST_FILTER Added.*:Answer.* TEST_PREFIX r. )" +
                                    keywords + ")");
  }

  ToolRun ctest(const Arguments& variables) {
    return project.ctest({"-R", "^r\\."}, {.env = variables});
  }

  /// The test that the library adds always fails.
  testing::AssertionResult finds_the_new_test(const Arguments& variables) {
    const ToolRun run = ctest(variables);
    if (run.status != 0 && verdicts_of_ctest(run).contains("r.Added.New"))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << run;
  }

  SampleProject project = answer_sample();
};

TEST_F(ListReuse, EndsWithAVariableHoweverItIsRead) {
  declare("");
  for (const std::string how : {"getenv", "secure_getenv", "environ", "shell"}) {
    ctest({"HOW=" + how}).checked();
    EXPECT_TRUE(finds_the_new_test({"HOW=" + how, "ADD=New"})) << how;
  }
}

TEST_F(ListReuse, EndsWithAFileHoweverItIsRead) {
  declare("");
  const std::string file = project.source("names/New");
  for (const std::string how : {"file", "child", "exists", "folder"}) {
    project.remove("names");
    project.write("names/.keep", "");
    const Arguments variables = {"HOW=" + how,
                                 "FROM=" + (how == "folder" ? os::parent_path(file) : file)};
    ctest(variables).checked();
    project.write("names/New", "New");
    EXPECT_TRUE(finds_the_new_test(variables)) << how;
  }
}

TEST_F(ListReuse, EndsWithAnEditInsideDataThatKeepsTheSizeAndTheTime) {
  project.write("data/deep/name", "   ");
  declare("DATA data ENVIRONMENT HOW=file FROM=data/deep/name");
  ctest({}).checked();
  const std::string file = project.source("data/deep/name");
  const auto time = std::filesystem::last_write_time(file);
  os::overwrite_file(file, "New");
  std::filesystem::last_write_time(file, time);
  EXPECT_TRUE(finds_the_new_test({}));
}

TEST_F(ListReuse, EndsWithALibraryThatTheExecutableIsNotLinkedAgainFor) {
  declare("");
  project.append("more.cmake",
                 "\nset_target_properties(reads PROPERTIES LINK_DEPENDS_NO_SHARED ON)");
  ctest({}).checked();
  project.replace("reader.cpp", "name[100] = \"\"", "name[100] = \"New\"");
  EXPECT_TRUE(finds_the_new_test({}));
}

TEST_F(ListReuse, OutlastsVariablesThatWereNotRead) {
  declare("");
  const std::string log = assay::temp_dir() / "listings";
  const auto listings_after = [&](const std::string& how, const std::string& variable) {
    project.assay({"list"}, {.env = {"LISTINGS=" + log, "HOW=" + how, variable}}).checked();
    return detail::lines(os::read_file(log)).size();
  };
  const std::size_t first = listings_after("getenv", "SHLVL=7");
  // A sanitizer reads the whole environment, and a portable build cannot tell what was read.
  if (toolchain().flags.find("-fsanitize") == std::string::npos && os::can_fork()) {
    EXPECT_EQ(listings_after("getenv", "ANY=thing"), first);
  }
  const std::size_t second = listings_after("environ", "SHLVL=7");
  EXPECT_EQ(listings_after("environ", "VSCODE_PID=1"), second);
}

TEST_F(ListReuse, AReportIsOfTheTestsThatLastRan) {
  declare("");
  EXPECT_TRUE(finds_the_new_test({"HOW=getenv", "ADD=New"}));
  EXPECT_THAT(project.ctest({"-N"}).out, Not(HasSubstr("Added")));
  EXPECT_EQ(project.outcome("r.Added.New").status, Status::failed);
}

TEST_F(ListReuse, APassIsStaleOnceAFileThatItsListingReadHasChanged) {
  project.write("name", "");
  declare("");
  ctest({"HOW=file", "FROM=" + project.source("name")}).checked();
  // The times of files are no finer than a tick of the kernel's.
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  project.write("name", "New");
  EXPECT_EQ(project.outcome("r.Answer.IsRight").status, Status::stale);
}

TEST_F(ListReuse, AListingKeepsAnOptionBesideItsValue) {
  project.write("pair.cpp", R"(
    #include <gtest/gtest.h>
    TEST(Pair, IsWhole) {}
    int main(int argc, char** argv) {
      std::string line;
      for (int i = 1; i < argc; ++i) line += argv[i] + std::string(" ");
      if (line.find("--size 2 ") == std::string::npos) return 1;
      testing::InitGoogleTest(&argc, argv);
      return RUN_ALL_TESTS();
    })");
  project.write("more.cmake", R"(
    add_executable(pair pair.cpp)
    target_link_libraries(pair GTest::gtest)
    assay_discover_tests(pair DISCOVERY_EXTRA_ARGS --size 2))");
  EXPECT_THAT(project.assay({"list"}).checked().out, testing::HasSubstr("Pair.IsWhole"));
}

TEST_F(ListReuse, AListingWritesNoReport) {
  const std::string folder = assay::temp_dir();
  declare("DISCOVERY_EXTRA_ARGS --gtest_output=xml:" + folder + "/given.xml");
  project.assay({"list"}, {.env = {"GTEST_OUTPUT=xml:" + folder + "/", "START=anew"}}).checked();
  EXPECT_THAT(os::list_folder(folder), IsEmpty());
}

}  // namespace
}  // namespace assay::samples
