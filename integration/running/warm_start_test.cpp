// When `assay run` forks tests from one process, and when it must not.
#include <set>

#include "assay/system/process.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

struct WarmStart : testing::Test {
  void SetUp() override {
    if (!detail::os::can_fork()) GTEST_SKIP() << "a portable build has no warm starts";
  }
};

/// How many times the static initialisers ran, for four tests on one job.
std::size_t starts_in(const ToolRun& run) {
  EXPECT_EQ(run.status, 0) << run;
  std::set<std::string> starts;
  for (const Outcome& outcome : run.tests()) starts.insert(printed(outcome.output, "statics"));
  return starts.size();
}

TEST_F(WarmStart, IsTheDefault) {
  SampleProject project = endings_sample();
  const ToolRun alone = project.assay({"run", "--json", "-v", "-j1", "-R", "^nothing/"});
  EXPECT_EQ(starts_in(alone), 1U) << alone.err;
  EXPECT_LE(starts_in(project.assay({"run", "--json", "-j2", "-R", "^nothing/"})), 2U);
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^nothing/", "--fresh"})), 4U);
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^fresh_start/"})), 4U);
}

TEST_F(WarmStart, RunsAUsersMainWholeInEachTest) {
  SampleProject project = endings_sample();
  const ToolRun run = project.assay({"run", "--json", "-j1", "-R", "^owns_folder/"});
  EXPECT_EQ(starts_in(run), 1U);
  for (const Outcome& outcome : run.tests()) {
    EXPECT_EQ(printed(outcome.output, "main"), printed(outcome.output, "process"));
  }
}

TEST_F(WarmStart, GivesAListenerInThePrintersPlaceEveryEvent) {
  SampleProject project = endings_sample();
  // One that declines to fork just before the tests, and one that forks before main.
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^own_printer/"})), 2U);
}

TEST_F(WarmStart, GivesWayToStaticsThatLeaveSomethingToShare) {
  SampleProject project = endings_sample();
  for (const std::string quirk : {"thread", "child", "descriptor", "mapping", "file"}) {
    const ToolRun run = project.assay({"run", "--json", "-j1", "-R", "^" + quirk + "/"});
    EXPECT_EQ(starts_in(run), 4U) << run;
    EXPECT_THAT(run.err, HasSubstr("starts afresh"));
    EXPECT_EQ(run.err.find("starts afresh"), run.err.rfind("starts afresh")) << run;
  }
}

}  // namespace
}  // namespace assay::samples
