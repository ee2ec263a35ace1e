// `assay run`: which tests it chooses, in what order and how often, and what it prints. Most of
// these tests are shell commands, which cost nothing to build.
#include "assay/system/files.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// `script(<name> <shell text> <keyword>...)` declares a test that adds its name to "log" first.
SampleProject scripts(const std::string& declarations) {
  return SampleProject({{"CMakeLists.txt", R"cmake(
    function(script name text)
      assay_add_program_test(${name} COMMAND sh -c "echo ${name} >> log; ${text}"
                             WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} ${ARGN})
    endfunction()
    )cmake" + declarations}});
}

/// Runs one test at a time, and gives their names in the order that they started.
std::string started_by(SampleProject& project, const Arguments& options, int status) {
  project.write("log", "");
  Arguments arguments = {"run", "-j1"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  const ToolRun run = project.assay(arguments);
  EXPECT_EQ(run.status, status) << run;
  return detail::replace_all(detail::trim(project.read("log")), "\n", " ");
}

TEST(Selecting, ByNameLabelAndLastResult) {
  SampleProject project = scripts(R"(
    script(a.one true LABELS quick net)
    script(a.two false LABELS quick)
    script(b.one true))");
  const auto listed = [&](Arguments filters) {
    filters.insert(filters.begin(), "list");
    return project.assay(filters).out;
  };
  EXPECT_EQ(listed({"-R", "^a"}), "a.one\na.two\n");
  EXPECT_EQ(listed({"-R", "two", "-R", "^b"}), "a.two\nb.one\n");
  EXPECT_EQ(listed({"-R", "one", "-E", "^a"}), "b.one\n");
  EXPECT_EQ(listed({"-L", "quick", "-L", "net"}), "a.one\n");
  EXPECT_EQ(listed({"--exclude-label", "quick"}), "b.one\n");
  EXPECT_EQ(listed({"--run", "a/two"}), "a.two\n");
  EXPECT_EQ(listed({"--run", "a.two/child\\["}), "a.two\n");

  EXPECT_EQ(started_by(project, {"--failed"}, 2), "");
  project.ctest();
  // By name: a new test before it does not take its place.
  project.replace("CMakeLists.txt", "script(a.one", "script(new true)\nscript(a.one");
  EXPECT_EQ(started_by(project, {"--failed"}, 1), "a.two");
  EXPECT_EQ(started_by(project, {"-R", "b.one"}, 0), "b.one");
  EXPECT_EQ(started_by(project, {"--failed"}, 1), "a.two");
}

TEST(Calling, WronglyHasItsOwnStatusAndNamesTheCause) {
  SampleProject project = scripts("script(on true)\nscript(off true PROPERTIES DISABLED ON)");
  const std::vector<std::pair<Arguments, const char*>> mistakes = {
      {{"run", "-R", "nothing"}, "no test was selected"},
      {{"list", "-L", "nothing"}, "no test was selected"},
      {{"report", "-R", "nothing"}, "no test was selected"},
      {{"run", "-R", "off"}, "disabled"},
      {{"run", "-R", "(on"}, "(on"},
      {{"run", "-j", "0"}, "-j takes"},
      {{"run", "--timeout", "soon"}, "soon"},
      {{"run", "--repeat", "0"}, "--repeat"},
      {{"run", "--no-such-flag"}, "--no-such-flag"},
      {{"run", "-B", project.source()}, "is not a build folder"}};
  for (const auto& [arguments, cause] : mistakes) {
    const ToolRun run = project.assay(arguments);
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_FALSE(project.exists("log"));
}

TEST(Repeat, PrintsNothingForARoundThatPasses) {
  SampleProject project = scripts("script(steady true)");
  EXPECT_LT(detail::lines(project.assay({"run", "--repeat", "30"}).checked().out).size(), 8U);
}

TEST(LoudFailures, AreHeldInBoundedMemory) {
  SampleProject project = scripts(R"(
    foreach(n RANGE 199)
      script(loud${n} "echo first && printf %300000s && echo last && false")
    endforeach())");
  for (const char* command : {"run", "report"}) {
    std::size_t held = 0;
    for (const Outcome& test : project.assay({command, "--json"}).tests()) {
      EXPECT_TRUE(test.output.starts_with("first") && test.output.ends_with("last\n"));
      held += test.output.size();
    }
    EXPECT_LT(held, std::size_t{20} << 20U);
  }
}

TEST(Order, IsLastFailuresAndThenTheLongest) {
  SampleProject project = scripts(R"(
    script(quick true)
    script(slow "sleep 0.5")
    script(failing false))");
  EXPECT_EQ(started_by(project, {}, 1), "quick slow failing");
  EXPECT_EQ(started_by(project, {}, 1), "failing slow quick");
}

TEST(Jobs, RunAtOnceUnlessATestAsksOtherwise) {
  SampleProject project = scripts(R"cmake(
    set(alone "mkdir busy && sleep 0.1 && rmdir busy")
    script(meet.a "touch a; until test -f b; do sleep 0.01; done" TIMEOUT 20)
    script(meet.b "touch b; until test -f a; do sleep 0.01; done" TIMEOUT 20)
    script(lock.a "${alone}" RESOURCE_LOCK printer port)
    script(lock.b "${alone}" PROPERTIES RESOURCE_LOCK port)
    script(serial.a "${alone}")
    script(serial.b "${alone}" PROPERTIES RUN_SERIAL TRUE)
    script(wide.a "${alone}" PROPERTIES PROCESSORS 2)
    script(wide.b "${alone}" PROPERTIES PROCESSORS 2)
    script(wide.c "${alone}" PROPERTIES PROCESSORS 64))cmake");
  for (const char* group : {"meet", "lock", "serial", "wide"}) {
    project.assay({"run", "-j3", "-R", group}).checked();
    EXPECT_EQ(project.ctest({"-j3", "-R", group}).status, 0) << group;
  }
}

TEST(Failures, StopTheRunOnlyOnRequest) {
  SampleProject project = scripts("script(bad false)\nscript(good true)\nadd_test(foreign true)");
  EXPECT_EQ(started_by(project, {}, 1), "bad good");
  const ToolRun run = project.assay({"run", "--json", "-j1", "--fail-fast"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(
      verdicts_of(run),
      (Verdicts{{"bad", Status::failed}, {"good", Status::stale}, {"foreign", Status::stale}}));
}

TEST(Repeats, AndRetriesKeepEveryAttempt) {
  SampleProject project = scripts(R"cmake(
    script(steady true)
    script(fails_third "test $(wc -l < log) != 3")
    script(passes_third "wc -l < log; test $(wc -l < log) = 3"))cmake");
  EXPECT_EQ(started_by(project, {"-R", "steady", "--repeat", "3"}, 0), "steady steady steady");
  EXPECT_EQ(started_by(project, {"-R", "fails", "--until-fail"}, 1),
            "fails_third fails_third fails_third");
  EXPECT_EQ(started_by(project, {"-R", "passes", "--retries", "1"}, 1),
            "passes_third passes_third");

  EXPECT_EQ(started_by(project, {"-R", "passes", "--retries", "5"}, 0),
            "passes_third passes_third passes_third");
  const Outcome flaky = project.outcome("passes_third");
  EXPECT_EQ(flaky.status, Status::flaky);
  EXPECT_THAT(flaky.attempts, ElementsAre(testing::Field(&Outcome::output, "1\n"),
                                          testing::Field(&Outcome::output, "2\n")));
}

TEST(Repeats, RunEveryRoundAndGiveTheRateWithTheDistinctFailures) {
  SampleProject project = scripts(R"cmake(
    assay_add_program_test(shaky COMMAND sh shaky.sh WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}))cmake");
  project.write(
      "shaky.sh",
      "echo >> log; case $(wc -l < log) in 2) exit 3;; 4) exit 4;; 5) kill -SEGV $$;; esac");
  const ToolRun run = project.assay({"run", "--repeat", "8", "--json"});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_EQ(project.read("log").size(), 8U);
  EXPECT_THAT(run.err, HasSubstr("failed in 3 of 8 runs (37.5%), with 2 distinct failures\n"
                                 "  2 runs like this:\n"));
  EXPECT_THAT(run.err, testing::ContainsRegex("1 run like this:\n.*SIGSEGV"));
  EXPECT_EQ(run.test("shaky").attempts.size(), 7U);
  // Its last round has passed.
  const Outcome stored = project.outcome("shaky");
  EXPECT_EQ(stored.status, Status::failed);
  EXPECT_EQ(stored.repeats.value().failed, 3);
}

TEST(Copies, OfOneTestRunAtOnceAndShareItsFixture) {
  SampleProject project = scripts(R"cmake(
    script(prepare true PROPERTIES FIXTURES_SETUP f)
    foreach(name IN ITEMS one two)
      script(${name} "sh meet.sh ${name}" TIMEOUT 30 PROPERTIES FIXTURES_REQUIRED f)
    endforeach()
    script(alone "mkdir held"))cmake");
  project.write("meet.sh", "until [ $(grep -c $1 log) -ge 3 ]; do sleep 0.01; done");
  const ToolRun run = project.assay({"run", "--copies", "3", "--json"});
  for (const char* name : {"one", "two"}) {
    EXPECT_EQ(run.test(name).status, Status::passed) << run;
    EXPECT_EQ(run.test(name).repeats.value().runs, 3);
  }
  EXPECT_FALSE(run.test("prepare").repeats);
  EXPECT_EQ(run.test("alone").repeats.value().failed, 2);
  EXPECT_EQ(project.outcome("alone").status, Status::failed);
  EXPECT_THAT(project.assay({"run", "--copies", "3", "-j2"}).err, HasSubstr("needs as many jobs"));
}

TEST(Printing, IsQuietForPassesAndEndsWithTheFailures) {
  SampleProject project = scripts(R"(
    script(bad "echo a clue; false")
    script(good "echo chatter"))");
  const ToolRun run = project.assay({"run", "-j1"});
  EXPECT_THAT(run.text(), Not(HasSubstr("chatter")));
  EXPECT_THAT(run.text(), Not(HasSubstr("\x1b")));
  EXPECT_THAT(run.out, testing::ContainsRegex("a clue.* -R .\\^bad\\$.*1 passed"));
  EXPECT_THAT(project.assay({"run", "--no-capture"}).out, HasSubstr("chatter"));

  const ToolRun json = project.assay({"run", "--json", "--no-capture"});
  EXPECT_EQ(json.tests().size(), 2U);
  EXPECT_THAT(json.out, testing::ContainsRegex(R"(^\{"format": ?1, ?"passed": ?1, ?"failed": ?1)"));
  EXPECT_THAT(json.err, HasSubstr("chatter"));
}

TEST(Wrapper, RunsEachTestAndItsStatusCounts) {
  SampleProject project = endings_sample();
  project.write("wrap.sh", "echo \"wrapped=$1\"; shift; \"$@\"; exit $STATUS\n");
  const Arguments arguments = {"run",       "--json",
                               "-R",        "^nothing/",
                               "--wrapper", "sh " + project.source("wrap.sh") + " 'two words'"};
  for (const Outcome& outcome : project.assay(arguments, {.env = {"STATUS=0"}}).checked().tests()) {
    EXPECT_EQ(printed(outcome.output, "wrapped"), "two words");
  }
  EXPECT_EQ(project.assay(arguments, {.env = {"STATUS=9"}}).test("nothing/Warm.A").status,
            Status::failed);
}

}  // namespace
}  // namespace assay::samples
