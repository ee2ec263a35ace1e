// Suites from a catalogue of awkward statics, mains and endings get the same verdicts however they
// are started.
#include <assay/property.hpp>
#include <assay/test.hpp>
#include <set>

#include "assay/system/process.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

const std::vector<std::string> harmless_statics = {"containers", "fork_handler", "temp_dir"};
const std::vector<std::string> harmful_statics = {
    "kept_folder",   "pid",       "pid_folder",       "new_tmpdir",     "port",
    "steady_clock",  "time",      "cpu_clock",
#ifdef __x86_64__
    "time_stamp",
#endif
    "random_device", "getrandom", "outcome_variable", "semaphore",      "recursive_mutex",
    "shared_mutex",  "dont_fork", "wipe_on_fork",     "closed_mapping", "subreaper",
    "stdin",         "alarm",     "leak_checker"};

/// The environment of one run of a suite.
Context suite_with(const std::vector<std::string>& statics, const std::string& main = "") {
  static int runs = 0;
  const std::filesystem::path marks = temp_dir() / std::to_string(++runs);
  create_directory(marks);
  return {.env = {"STATICS=" + detail::join(statics, ","), "MAIN=" + main,
                  "MARKS=" + marks.string(), "ASSAY_BUILD=0"}};
}

SampleProject awkward_sample() { return listed_sample("integration/running/awkward"); }

void expect_verdicts_as_named(const Verdicts& verdicts) {
  EXPECT_GE(verdicts.size(), 2U);
  for (const auto& [name, status] : verdicts) {
    const auto says = [&, &name = name](const char* word) { return name.find(word) != name.npos; };
    EXPECT_EQ(status, says(".Pass")   ? Status::passed
                      : says(".Skip") ? Status::skipped
                                      : Status::failed)
        << name;
  }
}

std::size_t starts_of(const ToolRun& run) {
  std::set<std::string> starts;
  for (const Outcome& outcome : run.tests()) starts.insert(printed(outcome.output, "start"));
  return starts.size();
}

TEST(Awkward, EachHarmfulStaticGetsFreshStarts) {
  SampleProject project = awkward_sample();
  for (const std::string& name : harmful_statics) {
    SCOPED_TRACE(name);
    const ToolRun run = project.assay(
        {"run", "--json", "-j1", "-R", "^stock/Ending.(PassesPlainly|PassesAD|Skips|FailsByALeak)"},
        suite_with({name}));
    expect_verdicts_as_named(verdicts_of(run));
    EXPECT_EQ(starts_of(run), 4U);
  }
}

TEST(Awkward, HarmlessStaticsStartWarm) {
  if (!detail::os::can_fork()) GTEST_SKIP() << "a portable build has no warm starts";
  SampleProject project = awkward_sample();
  for (const char* tests : {"^stock/.*Pass", "^own/.*Pass"}) {
    const ToolRun run =
        project.assay({"run", "--json", "-v", "-j1", "-R", tests}, suite_with(harmless_statics));
    expect_verdicts_as_named(verdicts_of(run));
    EXPECT_EQ(starts_of(run), 1U);
    EXPECT_THAT(run.err, testing::Not(testing::HasSubstr("short cut")));
  }
}

TEST(Awkward, GeneratedSuitesGetTheSameVerdictsHoweverTheyStart) {
  SampleProject project = awkward_sample();
  const auto same_verdicts = [&](Choices& c) {
    std::vector<std::string> statics =
        c.list(0, 2, [](Choices& d) { return d.choose(harmless_statics); });
    for (int more = c.integer(0, 2); more > 0; --more) statics.push_back(c.choose(harmful_statics));
    const std::string main = c.choose(
        std::vector<std::string>{"", "plain", "environment", "listener", "widens_filter", "exits"});
    const std::string tests = main.empty() ? "^stock/" : "^own/";
    const Verdicts warm = verdicts_of(
        project.assay({"run", "--json", "-j1", "-R", tests}, suite_with(statics, main)));
    expect_verdicts_as_named(warm);
    EXPECT_EQ(warm, verdicts_of(project.assay({"run", "--json", "-j1", "--fresh", "-R", tests},
                                              suite_with(statics, main))));
    EXPECT_EQ(warm, verdicts_of_ctest(project.ctest({"-R", tests}, suite_with(statics, main))));
  };
  // Another process could not have the sample while this one does, so a failure shrinks here.
  PropertyRunner in_this_process;
  const ScopedPropertyRunner installed(in_this_process);
  const Report report = run(
      {with_timeout(std::chrono::minutes(5), with_cases(12, property("suites", same_verdicts)))});
  for (const Report::Failure& failure : report.failures) ADD_FAILURE() << failure.message;
  EXPECT_EQ(report.passed, 1);
}

TEST_CALLERS(Awkward, ALibrarysStaticAndAMainWithoutArgumentsWork) {
  SampleProject project = awkward_sample();
  const Verdicts verdicts = verdicts_of(run_with(caller, project, "^(Library|NoArguments)").report);
  EXPECT_EQ(verdicts.size(), 4U);
  expect_verdicts_as_named(verdicts);
}

}  // namespace
}  // namespace assay::samples
