// Tests whose names would give them one snapshot file. Each such file is there and matches.
#include <gmock/gmock.h>

#include <assay/test.hpp>

#include "sample_project.hpp"

namespace assay::samples {
namespace {

using detail::Status;
using testing::AllOf;
using testing::HasSubstr;

SampleProject twins_sample() {
  Files files = files_in("integration/snapshot/twins");
  for (const char* slug :
       {"twin-a-b", "rows-a-b.0", "outer-sub-test", "kin-subtests-a-b", "far-a-b"}) {
    files[std::string("snapshots/twins/") + slug + "-1.snap"] = "same";
  }
  return SampleProject::shared(files);
}

TEST_EACH(SnapshotTwins, FailNamingBothUnder, (const std::string& caller),
          std::vector{named("ctest", "ctest"), named("assay run", "run"),
                      named("check-changed", "check-changed"), named("the bare binary", "bare")}) {
  SampleProject project = twins_sample();
  project.assay({"list"}).checked();
  const ToolRun run = caller == "ctest"  ? project.ctest({"--output-on-failure"})
                      : caller == "run"  ? project.assay({"run"})
                      : caller == "bare" ? project.run("near")
                                         : project.build(caller);
  EXPECT_NE(run.status, 0);
  for (const char* problem :
       {"twin-a-b-1.snap: the tests Twin.A_B and Twin.A_b would share this file",
        "twin-a-b-1.snap: the tests Twin.A_b and Twin.A_B would share this file",
        "rows-a-b.0-1.snap: the tests Rows.A_B and Rows.A_b would share",
        "the tests Outer.Sub/test and Outer.Sub_Test would share",
        "the tests Kin.Subtests/a-b and Kin.Subtests/a b would share",
        "the tests lone one and lone_one would share",
        "the tests Far.A_B and Far.A_b of far would share"}) {
    EXPECT_THAT(run.text(), HasSubstr(problem));
  }
}

TEST(SnapshotTwins, FailEachAloneAndSoInAMergeOfShards) {
  SampleProject project = twins_sample();
  for (const std::string shard : {"1", "2"}) {
    project.write(shard + ".json",
                  project.assay({"run", "--json", "-R", "Far", "--shard", shard + "/2"}).out);
  }
  const ToolRun merged =
      project.assay({"merge", "--json", project.source("1.json"), project.source("2.json")});
  EXPECT_EQ(merged.status, 1) << merged;
  EXPECT_EQ(merged.test("Far.A_B").status, Status::failed);
  EXPECT_THAT(merged.test("Far.A_b").failures.at(0).message, HasSubstr("Far.A_B of near"));
}

TEST(SnapshotTwins, FailInAPackEvenWhenOneIsLeftOut) {
  const std::string archive = temp_dir() / "tests.tar";
  twins_sample().assay({"pack", "-o", archive, "-R", "Twin.A_B|Far.A_B"}).checked();
  run_tool({"tar", "xf", archive}, {.cwd = temp_dir()}).checked();
  const ToolRun run = run_tool({temp_dir() / "tests/assay", "run"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.text(), AllOf(HasSubstr("the tests Twin.A_B and Twin.A_b would share"),
                                HasSubstr("the tests Far.A_B and Far.A_b of far would share")));
}

TEST(SnapshotTwins, ThatKeepNoFilesPass) { twins_sample().ctest({"-R", "Plain"}).checked(); }

TEST(SnapshotTwins, AreNotUpdatedEvenWhenOneIsFilteredOut) {
  SampleProject project = twins_sample();
  project.remove("snapshots");
  const ToolRun run = project.assay({"update", "-R", "Twin.A_B|Outer.Sub_Test|Cousin.A$"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, AllOf(HasSubstr("the tests Twin.A_B and Twin.A_b would share"),
                             HasSubstr("the tests Outer.Sub_Test and Outer.Sub/test would share"),
                             HasSubstr("the tests Cousin.A/b c and Cousin.A_B/c would share")));
  EXPECT_FALSE(project.exists("snapshots"));
}

TEST(SnapshotTwins, AreForgottenOnceTheOtherExecutableIsBuiltAgain) {
  SampleProject project = twins_sample();
  project.assay({"list"}).checked();
  project.replace("far.cpp", "A_b", "Renamed");
  project.build("far").checked();
  project.run("near", {"--gtest_filter=Far.*"}).checked();
}

}  // namespace
}  // namespace assay::samples
