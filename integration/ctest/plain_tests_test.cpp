// Tests that Assay did not declare, in its own scheduler: fixtures, resources, wrappers and shards.
#include <assay/test.hpp>

#include "sample.hpp"

namespace assay::samples {
namespace {

const std::string server_fixture = R"cmake(
  set(pid ${CMAKE_SOURCE_DIR}/pid)
  add_test(NAME f.starts COMMAND sh -c "sleep 600 >&- 2>&- & echo $! > ${pid}; echo $! >> ${pid}s")
  set_tests_properties(f.starts PROPERTIES FIXTURES_SETUP server)
  add_test(NAME f.stops COMMAND sh -c "kill $(cat ${pid}) && rm ${pid} && test -z \"$UNTIDY\"")
  set_tests_properties(f.stops PROPERTIES FIXTURES_CLEANUP server)
  foreach(name IN ITEMS a b c d)
    assay_add_program_test(f.uses_${name} COMMAND sh -c "kill -0 $(cat ${pid}) && test -z \"$FAIL\""
                           PROPERTIES FIXTURES_REQUIRED server)
  endforeach()
)cmake";

TEST(PlainTests, KeepAFixturesServerUntilItsCleanUp) {
  SampleProject project = answer_sample(server_fixture);
  for (const Arguments& selection :
       std::vector<Arguments>{{"-R", "uses_a"}, {"--suite", "f.uses_a"}}) {
    const ToolRun run = project.assay({"run", "--json", "-j1", selection[0], selection[1]});
    EXPECT_EQ(verdicts_of(run), (Verdicts{{"f.starts", Status::passed},
                                          {"f.uses_a", Status::passed},
                                          {"f.stops", Status::passed}}))
        << run;
  }
  EXPECT_EQ(project.assay({"update", "-R", "uses_a"}).status, 0);
  EXPECT_EQ(project.assay({"run", "-R", "uses", "--fail-fast"}, {.env = {"FAIL=1"}}).status, 1);
  EXPECT_FALSE(project.exists("pid"));
}

TEST(PlainTests, HaveTheirFixturesInEachShardAndOnceInTheMerge) {
  SampleProject project = answer_sample(server_fixture);
  const std::string first = assay::temp_dir() / "1.json";
  const std::string second = assay::temp_dir() / "2.json";
  const auto shard = [&](const char* part, const Arguments& variables) {
    return project.assay({"run", "--json", "-R", "^f[.]", "--shard", part}, {.env = variables}).out;
  };
  for (const bool is_first_untidy : {false, true}) {
    os::publish_file(first, shard("1/2", {is_first_untidy ? "UNTIDY=1" : "UNTIDY="}));
    os::publish_file(second, shard("2/2", {is_first_untidy ? "UNTIDY=" : "UNTIDY=1"}));
    const ToolRun merged = project.assay({"merge", first, second});
    EXPECT_THAT(merged.out, HasSubstr("5 passed, 1 failed")) << merged;
  }
}

TEST(PlainTests, KeepTheirCallersSurroundingsAndGetTheWrapper) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME looks COMMAND sh -c "echo $TMPDIR $GTEST_FILTER $WRAPPED $PWD"))cmake");
  const std::string folder = assay::temp_dir();
  const ToolRun run =
      project.assay({"run", "--json", "-R", "looks", "--wrapper", "env WRAPPED=yes"},
                    {.env = {"TMPDIR=" + folder, "GTEST_FILTER=kept"}});
  EXPECT_EQ(run.test("looks").output, folder + " kept yes " + project.binary() + "\n");
  EXPECT_GT(run.test("looks").job, 0);
}

TEST(PlainTests, MayBeMadeByAFixture) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME makes COMMAND sh -c "echo 'test $1 = word' > ../source/made; chmod +x ../source/made")
    add_test(NAME made COMMAND ${CMAKE_SOURCE_DIR}/made word)
    set_tests_properties(made PROPERTIES DEPENDS makes))cmake");
  EXPECT_EQ(project.assay({"run", "-R", "^ma"}).status, 0);
}

TEST(PlainTests, OfOneNameHaveAnOutcomeEach) {
  SampleProject project = answer_sample("add_test(twin false)\nadd_subdirectory(other)");
  project.write("other/CMakeLists.txt", "add_test(twin true)");
  project.assay({"run", "-j1", "-R", "twin"});
  EXPECT_THAT(project.assay({"report", "-R", "twin"}).out, HasSubstr("1 passed, 1 failed"));
}

TEST(PlainTests, ThatWaitForEachOtherAreAnError) {
  SampleProject project = answer_sample(R"(
    add_test(hen true)
    set_tests_properties(hen PROPERTIES DEPENDS egg)
    assay_add_program_test(egg COMMAND true PROPERTIES DEPENDS hen))");
  const ToolRun run = project.assay({"run"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("make a cycle, so these could never start: egg, hen"));
}

const std::string gpu_tests = R"cmake(
  set(use [[mkdir "../source/$CTEST_RESOURCE_GROUP_0_GPUS" && sleep 0.1 && rmdir "../source/$CTEST_RESOURCE_GROUP_0_GPUS"]])
  foreach(name IN ITEMS a b)
    add_test(NAME g.plain_${name} COMMAND sh -c ${use})
    assay_add_program_test(g.own_${name} COMMAND sh -c ${use} WORKING_DIRECTORY .
                           PROPERTIES RESOURCE_GROUPS gpus:2 FIXTURES_REQUIRED spec)
  endforeach()
  add_test(NAME g.greedy COMMAND true)
  set_tests_properties(g.plain_a g.plain_b PROPERTIES RESOURCE_GROUPS gpus:2 FIXTURES_REQUIRED spec)
  set_tests_properties(g.greedy PROPERTIES RESOURCE_GROUPS 3,gpus:2 FIXTURES_REQUIRED spec)
)cmake";
const std::string two_gpus = R"({"version": {"major": 1, "minor": 0},
  "local": [{"gpus": [{"id": "a", "slots": 2}, {"id": "b", "slots": 3}]}]})";

TEST(Resources, AreNeverGivenTwice) {
  SampleProject project =
      answer_sample(gpu_tests + "set(CTEST_RESOURCE_SPEC_FILE ${CMAKE_SOURCE_DIR}/spec.json)");
  project.write("spec.json", two_gpus);
  const ToolRun run = project.assay({"run", "--json", "-j4", "-R", "^g\\."});
  EXPECT_EQ(verdicts_of(run), verdicts_of_ctest(project.ctest({"-j4", "-R", "^g\\."})));
  EXPECT_THAT(run.err, HasSubstr("4 passed, 1 failed"));
  EXPECT_THAT(project.assay({"run", "-R", "greedy", "--resource-spec-file", "none.json"}).err,
              HasSubstr("cannot use the resource specification none.json"));
}

TEST(Resources, MayBeDescribedByAFixture) {
  SampleProject project = answer_sample(gpu_tests + R"(
    assay_add_program_test(describes COMMAND cp ${CMAKE_SOURCE_DIR}/spec.json ${CMAKE_SOURCE_DIR}/made.json
      PROPERTIES FIXTURES_SETUP spec GENERATED_RESOURCE_SPEC_FILE ${CMAKE_SOURCE_DIR}/made.json))");
  project.write("spec.json", two_gpus);
  EXPECT_THAT(project.assay({"run", "-j4", "-R", "^g\\."}).out, HasSubstr("5 passed, 1 failed"));
}

TEST(Resources, IncludeProcessorsOfATestsOwn) {
  SampleProject project = answer_sample(R"(
    add_test(NAME a.plain COMMAND nproc)
    set_tests_properties(a.plain PROPERTIES PROCESSOR_AFFINITY ON)
    assay_add_program_test(a.own COMMAND nproc PROPERTIES PROCESSOR_AFFINITY ON))");
  const ToolRun run =
      project.assay({"run", "--json", "-R", "^a\\."}, {.env = {"OMP_NUM_THREADS="}});
  for (const char* name : {"a.plain", "a.own"}) EXPECT_EQ(run.test(name).output, "1\n");
}

}  // namespace
}  // namespace assay::samples
