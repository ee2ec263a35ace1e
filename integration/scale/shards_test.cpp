// Shards, their merge, and packs that run where the project is not.
#include <gmock/gmock.h>

#include <assay/test.hpp>
#include <filesystem>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "hidden.hpp"
#include "sample_project.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::SizeIs;

std::string scratch_file(const std::string& name) { return temp_dir() / name; }

std::string saved(const ToolRun& run, const std::string& name) {
  os::publish_file(scratch_file(name), run.out);
  return scratch_file(name);
}

class Shards : public testing::Test {
 protected:
  ToolRun shard(const std::string& part, Arguments more = {}) {
    more.insert(more.begin(), {"run", "--json", "--shard", part});
    return project.assay(more);
  }

  SampleProject project = SampleProject::shared(files_in("integration/scale/sample"));
};

TEST_F(Shards, MergeIntoOneReportInAnyFormat) {
  const std::string first = saved(shard("1/2").checked(), "1.json");
  const std::string second = saved(shard("2/2").checked(), "2.json");
  const ToolRun merged =
      project.assay({"merge", second, first, "--json", "--junit", scratch_file("all.xml"), "--html",
                     scratch_file("all.html")});
  EXPECT_EQ(merged.status, 0) << merged;
  EXPECT_THAT(merged.tests(), SizeIs(18));
  EXPECT_THAT(os::read_file(scratch_file("all.xml")), HasSubstr(R"(tests="18")"));
  EXPECT_THAT(os::read_file(scratch_file("all.html")), HasSubstr("18 passed"));

  const ToolRun half = project.assay({"merge", second, "--json"});
  EXPECT_EQ(half.status, 1) << half;
  EXPECT_EQ(half.out, "");
  EXPECT_THAT(half.err, HasSubstr("shard 1/2 is missing"));

  const std::string before = os::read_file(first);
  EXPECT_EQ(project.assay({"merge", first, second, "--html", first}).status, 2);
  EXPECT_EQ(os::read_file(first), before);
}

TEST_F(Shards, AReportThatLacksATestOfItsTotalsDoesNotMerge) {
  os::publish_file(scratch_file("cut.json"), R"({"format": 1, "passed": 1, "failed": 1,
      "tests": [{"name": "Core.Links", "status": "passed"}]})");
  const ToolRun run = project.assay({"merge", scratch_file("cut.json")});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("its totals say 1 failed, but it holds 0"));
}

TEST_F(Shards, FromAnotherBuildOrSelectionDoNotMerge) {
  const std::string first = saved(shard("1/2"), "1.json");
  EXPECT_THAT(project.assay({"merge", first, saved(shard("2/2", {"-E", "smoke"}), "2.json")}).err,
              HasSubstr("split the tests in another way"));
  EXPECT_THAT(project.assay({"merge", first, saved(shard("2/2", {"--run", "///a"}), "2.json")}).err,
              HasSubstr("split the tests in another way"));
  project.write("deep.cpp", "int deep() { return 2; }\n");
  EXPECT_THAT(project.assay({"merge", first, saved(shard("2/2"), "2.json")}).err,
              HasSubstr("from another build"));
}

TEST_F(Shards, MayBeEmptyButTheSelectionMayNot) {
  const ToolRun empty = shard("2/2", {"-R", "smoke"});
  EXPECT_EQ(empty.status, 0) << empty;
  EXPECT_THAT(
      project
          .assay({"merge", saved(empty, "2.json"), saved(shard("1/2", {"-R", "smoke"}), "1.json")})
          .out,
      EndsWith("1 passed, 0 failed, 0 skipped\n"));
  EXPECT_EQ(shard("2/2", {"-R", "nothing"}).status, 2);
  EXPECT_EQ(shard("3/2").status, 2);
}

TEST_F(Shards, AreEvenByTheTimesInAReport) {
  const std::string times = scratch_file("times.json");
  os::publish_file(times, R"({"format": 1, "tests": [{"name": "Core.Loads", "duration_ms": 9000},
      {"name": "Core.Links", "duration_ms": 1}, {"name": "Core.Keeps", "duration_ms": 1}]})");
  const auto first = shard("1/2", {"--times", times, "-R", "Core.(L|K)"}).tests();
  ASSERT_THAT(first, SizeIs(1));
  EXPECT_EQ(first[0].name, "Core.Loads");
  EXPECT_THAT(shard("1/2", {"--times", times, "--junit", times}).err, HasSubstr("overwritten"));
}

TEST_F(Shards, AListOfNamesSelectsExactlyThose) {
  const std::string names = scratch_file("names.txt");
  os::publish_file(names, "Core.Keeps\r\n\r\nsmoke\r\n");
  EXPECT_THAT(project.assay({"run", "--json", "--tests-from", names}).tests(), SizeIs(2));
  os::publish_file(names, "smoke\nCore.Gone\n");
  const ToolRun unknown = project.assay({"run", "--tests-from", names});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("Core.Gone"));
}

class Packs : public Shards {
 protected:
  void unpack(Arguments words = {}, const std::string& archive = "tests.tar.gz") {
    words.insert(words.begin(), {"pack", "-o", scratch_file(archive)});
    project.assay(words).checked();
    os::make_folders(scratch_file("far é"));
    run_tool({"tar", "xf", scratch_file(archive)}, {.cwd = scratch_file("far é")}).checked();
    os::make_folders(scratch_file("bin"));
    for (const std::string tool : {"sh", "readlink", "dirname"}) {
      if (!os::exists(scratch_file("bin/" + tool)))
        std::filesystem::create_symlink("/bin/" + tool, scratch_file("bin/" + tool));
    }
  }

  /// Runs the pack with no sources and no build in sight, and only a shell's basics on PATH.
  ToolRun run_pack(Arguments words, Arguments variables = {}) {
    words.insert(words.begin(), pack + "/assay");
    variables.push_back("PATH=" + scratch_file("bin"));
    // Or a build with gcov would make the hidden folders again, for its counts.
    variables.push_back("GCOV_PREFIX=" + scratch_file("counts"));
    const Hidden source(project.source());
    const Hidden build(project.binary());
    return run_tool(words, {.env = variables});
  }

  std::string pack = scratch_file("far é/tests");
};

TEST_F(Packs, RunEveryKindOfTestAtAnyPathAndMergeWithTheirBuild) {
  unpack();
  const ToolRun all = run_pack({"run"});
  EXPECT_THAT(all.out, EndsWith("18 passed, 0 failed, 0 skipped\n")) << all;
  EXPECT_FALSE(os::exists(pack + "/source/core.cpp"));
  EXPECT_THAT(run_pack({"update"}).err, HasSubstr("a pack has no sources"));

  std::filesystem::rename(pack, scratch_file("moved"));
  pack = scratch_file("moved");
  const ToolRun merged =
      project.assay({"merge", saved(run_pack({"run", "--json", "--shard", "1/2"}), "1.json"),
                     saved(shard("2/2"), "2.json")});
  EXPECT_THAT(merged.out, EndsWith("18 passed, 0 failed, 0 skipped\n")) << merged;
}

TEST_F(Packs, NeedNoLibraryOfTheMachineButTheCLibrary) {
  unpack();
  os::make_folders(scratch_file("loaded"));
  run_pack({"run"}, {"LD_DEBUG=files", "LD_DEBUG_OUTPUT=" + scratch_file("loaded/by")}).checked();
  std::set<std::string> outside;
  constexpr std::string_view label = "calling init: ";
  for (const std::string& name : os::list_folder(scratch_file("loaded"))) {
    const std::string log = os::read_file(scratch_file("loaded/" + name));
    for (const std::string_view line : detail::lines(log)) {
      if (line.find(label) == std::string_view::npos || line.find(pack) != std::string_view::npos)
        continue;
      outside.emplace(line.substr(line.find(label) + label.size()));
    }
  }
  EXPECT_THAT(outside,
              AllOf(testing::Not(SizeIs(0)),
                    testing::Each(testing::ContainsRegex("/(ld-|lib(c|m|dl|rt|pthread)\\.so)"))));
}

TEST_F(Packs, CarryAWorkingDirectoryOfTheSourcesWhichCheckChangedWatches) {
  project.append("CMakeLists.txt",
                 "assay_add_program_test(nearby COMMAND sh -c \"read x < spare.txt\" "
                 "WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/here)\n");
  project.write("here/spare.txt", "text\n");
  project.write("here/.git/HEAD", "");
  project.build("check-changed").checked();
  unpack();
  EXPECT_EQ(run_pack({"run", "-R", "nearby"}).status, 0);
  EXPECT_FALSE(os::exists(pack + "/source/here/.git"));
  project.remove("here/spare.txt");
  EXPECT_NE(project.build("check-changed").status, 0);
}

TEST_F(Packs, SendSnapshotsAndRegressionsHomeInTheirReport) {
  project.remove("regressions");
  unpack();
  Arguments merge = {"merge", "--json"};
  for (const std::string part : {"1", "2"}) {
    merge.push_back(saved(run_pack({"run", "--json", "--shard", part + "/2"}, {"SAMPLE_BROKEN=1"}),
                          part + ".json"));
  }
  const ToolRun update = project.assay({"update", saved(project.assay(merge), "all.json")});
  EXPECT_THAT(os::read_file(scratch_file("all.json")), HasSubstr("far é/tests/assay' run -R"));
  EXPECT_EQ(project.read("snapshots/core/core-keeps-1.snap"), "fresh") << update;
  EXPECT_THAT(project.read("core.cpp"), HasSubstr(R"(EXPECT_SNAPSHOT(word(), "fresh"))")) << update;
  EXPECT_THAT(project.read("regressions/core/core-holds"), HasSubstr("77")) << update;
}

TEST_F(Packs, HavePlainTestsWithTheirPropertiesAndFixtures) {
  project.append("CMakeLists.txt", R"cmake(
    add_test(NAME c.plain COMMAND sh ${CMAKE_SOURCE_DIR}/start.sh $<TARGET_FILE:core>)
    set_tests_properties(c.plain PROPERTIES PASS_REGULAR_EXPRESSION "OK . Core.Links" TIMEOUT 99.5
                         FIXTURES_REQUIRED ready ENVIRONMENT "FILTER=Core.Links")
    add_test(NAME c.skips COMMAND sh -c "exit 77")
    set_tests_properties(c.skips PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT_AFTER_MATCH "5;a")
    add_test(NAME left_out COMMAND false)
    assay_add_program_test(c.inverted COMMAND tool PROPERTIES WILL_FAIL TRUE)
    assay_add_program_test(set_up COMMAND sh -c ": > ready" WORKING_DIRECTORY .
                           PROPERTIES FIXTURES_SETUP ready))cmake");
  project.write("start.sh", "test -f ready && \"$1\" --gtest_filter=$FILTER\n");
  unpack({"-R", "^c\\."}, "tests.tar");
  const ToolRun run = run_pack({"run", "--json", "-R", "^c\\.|left_out"});
  std::vector<std::string> verdicts;
  for (const auto& test : run.tests())
    verdicts.push_back(fmt::format("{} {}", test.name, name_of(test.status)));
  EXPECT_THAT(verdicts, testing::ElementsAre("c.inverted failed", "c.plain passed",
                                             "c.skips skipped", "set_up passed"))
      << run;
  EXPECT_THAT(run.test("c.inverted").failures.at(0).message, HasSubstr("WILL_FAIL"));
}

TEST_F(Packs, AreNotWrittenOverAFileThatIsNoArchive) {
  const ToolRun refused = project.assay({"pack", "-o", project.source("core.cpp")});
  EXPECT_EQ(refused.status, 2) << refused;
  EXPECT_THAT(refused.err, HasSubstr(".tar.gz"));
}

}  // namespace
}  // namespace assay::samples
