// Which cases run, and how their failures are shrunk and reported.
#include "engine.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "report.hpp"

namespace engine_tests {
namespace {

TEST_F(Engine, ExamplesRunFirstThenRegressionsThenGeneratedCases) {
  os::write_atomically(file(), "7\n");
  os::write_atomically(file("some-name@1f"), "8\n");
  os::write_atomically(file("some-name@1f.orig"), "not one\n");
  const Outcome outcome = run(
      PROPERTY((int n), { log_.add(n); }, .generator = to_1000, .examples = {-1, -2}, .cases = 3));
  EXPECT_THAT(log_.all(), ElementsAre(-1, -2, 7, 8, testing::_, testing::_, testing::_));
  EXPECT_EQ(outcome.status, Status::passed);
  EXPECT_EQ(outcome.property->cases, 3);
  EXPECT_EQ(outcome.property->regressions.at(0).path, "regressions/m/some-name");
}

TEST_F(Engine, TheOptionWinsOverTheVariableWhichWinsOverTheKeyword) {
  const auto plain = PROPERTY((int), {});
  EXPECT_EQ(run(plain).property->cases, 100);
  suite_cases_ = 20;
  EXPECT_EQ(run(plain).property->cases, 20);
  os::set_variable("ASSAY_CASES", "30");
  EXPECT_EQ(run(plain).property->cases, 30);
  EXPECT_EQ(run(PROPERTY((int), {}, .cases = 40)).property->cases, 40);
  os::set_variable("ASSAY_CASES", "many");
  EXPECT_THAT(message(run(plain)), HasSubstr("ASSAY_CASES is \"many\""));
  os::unset_variable("ASSAY_CASES");
  EXPECT_THAT(message(run(PROPERTY((int), {}, .cases = 0))), HasSubstr("checks nothing"));
}

TEST_F(Engine, TheFirstFourCasesHoldTheEdges) {
  run(PROPERTY((int n), { log_.add(n); }, .cases = 4));
  EXPECT_THAT(log_.all(), testing::IsSupersetOf<std::int64_t>({INT32_MIN, INT32_MAX, 0}));
}

TEST_F(Engine, PassingCasesShareAProcessAndEachReplayHasItsOwn) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         log_.add(getpid());
                                         EXPECT_NE(n, 1000);
                                       },
                                       .generator = to_1000, .examples = {1, 2}));
  const auto all = log_.all();
  const auto searched = all.begin() + 2 + outcome.property->cases;
  EXPECT_EQ(std::set(all.begin(), searched).size(), 1U);
  EXPECT_EQ(std::ssize(std::set(all.begin(), all.end())), all.end() - searched + 1);
  EXPECT_GT(all.end() - searched, 3);
}

TEST_F(Engine, DiscardsDoNotCountAndTooManyFail) {
  const Outcome some = run(PROPERTY((Choices & c), {
    assay::label("started");
    c.assume(c.boolean());
  }));
  EXPECT_EQ(some.property->cases, 100);
  EXPECT_GT(some.property->discarded, 0);
  EXPECT_EQ(some.property->labels.at("started"), 100);

  const Outcome all = run(PROPERTY((Choices & c), { c.assume(false); }, .cases = 5));
  EXPECT_EQ(all.property->discarded, 51);
  EXPECT_THAT(message(all), HasSubstr("gave up after 51 discards"));
  EXPECT_EQ(run(PROPERTY((Choices & c), { c.assume(false); }, .discards = 3)).property->discarded,
            4);
}

TEST_F(Engine, APropertyThatAssumesLongInputsGetsThem) {
  EXPECT_EQ(
      run(PROPERTY((const std::string& text, Choices& c), { c.assume(text.size() > 10); })).status,
      Status::passed);
}

TEST_F(Engine, ADiscardDoesNotUndoAFailure) {
  const Outcome outcome = run(PROPERTY((Choices & c), {
    ADD_FAILURE() << "first";
    c.assume(false);
  }));
  EXPECT_THAT(message(outcome), HasSubstr("first"));
}

TEST_F(Engine, ALabelCountsOnceACase) {
  const Outcome outcome = run(PROPERTY((std::uint64_t n),
                                       {
                                         for (int twice = 0; twice < 2; ++twice)
                                           assay::label("all");
                                         assay::label(std::to_string(n));
                                       },
                                       .cases = 5000));
  EXPECT_EQ(outcome.property->labels.at("all"), 5000);
  EXPECT_EQ(outcome.property->labels.size(), 1001U);
  EXPECT_THROW(assay::label("outside"), assay::Error);
}

void expect_small(int n) { EXPECT_LT(n, 500); }

TEST_F(Engine, TheReportIsOfTheOneSimplestCase) {
  const Outcome outcome = run(PROPERTY((int n, Choices& c),
                                       {
                                         const std::string word = c.string(5);
                                         assay::note("note " + std::to_string(n));
                                         assay::note([&] { return "lazy " + word; });
                                         std::printf("output %d\n", n);
                                         if (!word.empty()) expect_small(n);
                                       },
                                       .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("500", "\"a\""));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::assertion);
  EXPECT_THAT(message(outcome), HasSubstr("  n = 500\n  draw 1 = \"a\"\n"));
  EXPECT_THAT(outcome.notes, ElementsAre("note 500", "lazy a"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("^output 500\n"));
  EXPECT_EQ(outcome.output.find("output", 1), std::string::npos);
  EXPECT_EQ(outcome.seed, std::to_string(assay::seed()));
}

TEST_F(Engine, AnUnmetMockFailsItsCase) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         testing::MockFunction<void()> mock;
                                         EXPECT_CALL(mock, Call());
                                         if (n < 77) mock.Call();
                                       },
                                       .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("77"));
}

TEST_F(Engine, EveryKindOfFailureShrinks) {
  const std::vector<std::pair<FailureKind, void (*)()>> ends = {
      {FailureKind::exception, [] { throw std::runtime_error("no"); }},
      {FailureKind::crash, [] { std::raise(SIGSEGV); }},
      {FailureKind::crash, [] { std::abort(); }},
      {FailureKind::exit, [] { _exit(0); }}};
  for (const auto& end : ends) {
    const Outcome outcome = run(PROPERTY((const std::vector<int>& xs), {
      assay::note("kept");
      if (xs.size() > 1 && xs.back() > 10) end.second();
    }));
    EXPECT_THAT(input(outcome), ElementsAre("{ 0, 11 }"));
    EXPECT_EQ(outcome.failures.at(0).kind, end.first);
    EXPECT_TRUE(os::remove_file(file()));
    if (end.first != FailureKind::exit) {
      EXPECT_THAT(outcome.notes, ElementsAre("kept"));
    }
  }
}

int descend(int depth) { return depth < 0 ? 0 : 1 + descend(depth < 500 ? depth - 1 : depth); }

TEST_F(Engine, AStackOverflowShrinks) {
  EXPECT_THAT(input(run(PROPERTY((int n), { descend(n); }, .generator = to_1000))),
              ElementsAre("500"));
}

template <int place>
[[gnu::noinline]] void fail_at(FailureKind kind) {
  static volatile int unmerged = 0;
  unmerged = unmerged + place;
  if (kind == FailureKind::exception) {
    // clang-format off
    if (place == 1) throw std::runtime_error("one");
    if (place == 2) throw std::runtime_error("two");
    // clang-format on
  }
  if (kind == FailureKind::crash && place == 1) std::abort();
  if (kind == FailureKind::crash && place == 2) std::abort();
  EXPECT_NE(place, 1);
  EXPECT_NE(place, 2);
}

TEST_F(Engine, ShrinkingKeepsToThePlaceOfTheFailure) {
  for (const FailureKind kind :
       {FailureKind::assertion, FailureKind::exception, FailureKind::crash}) {
    const Outcome outcome =
        run(PROPERTY((int n),
                     {
                       if (n >= 600) fail_at<1>(kind);
                       // Only once the search is over does a simpler failure appear.
                       if (n < 600 && !log_.all().empty() && log_.all()[0] != getpid())
                         fail_at<2>(kind);
                       if (log_.all().empty()) log_.add(getpid());
                     },
                     .generator = to_1000, .examples = {0}));
    EXPECT_THAT(input(outcome), ElementsAre("600")) << name_of(kind);
    os::remove_file(file());
    std::destroy_at(&log_);
    std::construct_at(&log_);
  }
}

TEST_F(Engine, ShrinkingStopsAfterItsAttempts) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         log_.add(n);
                                         EXPECT_LT(n, 500);
                                       },
                                       .generator = to_1000, .shrinks = 2));
  EXPECT_EQ(std::ssize(log_.all()), outcome.property->cases + 4);
  EXPECT_THAT(message(outcome), HasSubstr("Shrinking stopped after 2 attempts"));
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(Engine, TheBestSoFarIsReportedAtTheTimeLimit) {
  const Outcome outcome = run(PROPERTY((const std::vector<int>& xs),
                                       {
                                         if (!log_.all().empty())
                                           std::this_thread::sleep_for(100ms);
                                         if (std::set(xs.begin(), xs.end()).size() > 8) log_.add(1);
                                         EXPECT_LE(std::set(xs.begin(), xs.end()).size(), 8U);
                                       },
                                       .timeout = 1s));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::assertion);
  EXPECT_THAT(message(outcome), HasSubstr("Shrinking stopped at the time limit"));
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(Engine, AHangPastTheCaseLimitShrinks) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         while (n >= 3) pause();
                                       },
                                       .generator = to_1000, .case_timeout = 300ms));
  EXPECT_THAT(input(outcome), ElementsAre("3"));
  EXPECT_THAT(message(outcome), testing::StartsWith("timeout: exceeded 300 ms"));
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(Engine, TheCaseAtTheTestsLimitIsReportedAsItIs) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         log_.add(n);
                                         while (n >= 3) pause();
                                       },
                                       .generator = to_1000),
                              500ms);
  EXPECT_THAT(input(outcome), ElementsAre(std::to_string(log_.all().back())));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(message(outcome), testing::StartsWith("timeout: exceeded 500 ms"));
  EXPECT_EQ(outcome.property->shrinks, 0);
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, AFailureThatDoesNotRecurIsNeitherShrunkNorSaved) {
  int calls = 0;
  const Outcome outcome = run(PROPERTY((int n), {
    if (calls < 10) log_.add(n);
    EXPECT_LT(++calls, 10);
  }));
  EXPECT_THAT(input(outcome), ElementsAre(std::to_string(log_.all().at(9))));
  EXPECT_THAT(message(outcome), HasSubstr("did not recur in a fresh process"));
  EXPECT_EQ(outcome.seed, std::to_string(assay::seed()));
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, ASkipSkipsTheWholeProperty) {
  const Outcome outcome = run(PROPERTY((int), {
    log_.add(1);
    GTEST_SKIP() << "not here";
  }));
  EXPECT_EQ(outcome.status, Status::skipped);
  EXPECT_THAT(outcome.skip_reason, HasSubstr("not here"));
  EXPECT_EQ(log_.all().size(), 1U);
}

TEST_F(Engine, AFailingExampleIsReportedAsItIs) {
  const Outcome outcome = run(PROPERTY((int n, const std::string&), { EXPECT_LT(n, 5); },
                                       .examples = {{1, "a"}, {99, "b"}}));
  EXPECT_THAT(message(outcome), HasSubstr("Example 2 failed:\n  n = 99\n  parameter 2 = \"b\""));
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, AGeneratorsMistakeFailsTheFirstCase) {
  const Outcome outcome = run(PROPERTY((Choices & c), { c.choose(std::vector<int>()); }));
  EXPECT_EQ(outcome.failures.at(0).kind, FailureKind::error);
  EXPECT_EQ(outcome.property->cases, 1);
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, BesideAnotherThreadCasesRunInTheTestsProcess) {
  const Outcome outcome = run([&] {
    std::atomic<bool> done = false;
    const std::jthread other([&] { done.wait(false); });
    const int own = getpid();
    PROPERTY((int n), { EXPECT_TRUE(getpid() != own || n < 500); }, .generator = to_1000)();
    done = true;
    done.notify_one();
  });
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  EXPECT_EQ(outcome.failures.size(), 1U);
}

TEST_F(Engine, AnInstalledRunnerSeesCasesDrawsAndTheInput) {
  struct Watcher : assay::PropertyRunner {
    void start_case(Source source) override {
      seen += source == Source::generated ? "|" : "|again ";
    }
    void record_draw(std::uint64_t draw) override { seen += std::to_string(draw); }
    void show_input(std::string_view value) override { seen += " shown " + std::string(value); }
    std::string seen;
  };
  const Outcome outcome = run([&] {
    Watcher watcher;
    const assay::ScopedPropertyRunner installed(watcher);
    PROPERTY((bool flag), { EXPECT_FALSE(flag); })();
    assay::note(watcher.seen);
  });
  EXPECT_THAT(outcome.notes.at(0), testing::MatchesRegex("(\\|0)*\\|1(\\|again [01])+ shown true"));
}

struct Counter {
  int value = 0;
};
int add(Counter& counter, int amount) { return counter.value += amount; }

TEST_F(Engine, AgreeListsTheStepsAndBothObservations) {
  const auto forgetful = [](int& total, int amount) { return total += total == 3 ? 0 : amount; };
  const Outcome differs = run([&] {
    assay::agree(assay::Machine{0, Counter(), forgetful, add}, std::vector{1, 2, 4, 8});
  });
  EXPECT_EQ(message(differs),
            "the system and its model disagree at step 3\n  1. 1\n  2. 2\n  3. 4\n"
            "the system gave: 3\n the model gave: 7");

  struct Bounded {
    Counter system;
    Counter model;
    int step(int amount) { return add(system, amount); }
    int step_model(int amount) { return add(model, amount); }
    bool valid() const { return system.value < 5; }
  };
  EXPECT_TRUE(assay::agree(Bounded(), std::vector{1, 2}));
  EXPECT_THAT(message(run([] {
                assay::agree(Bounded(), std::vector{1, 9, 1});
              })),
              HasSubstr("not valid after step 2"));
}

TEST_F(Engine, APropertyIsAValue) {
  const Outcome outcome = run([&] {
    const assay::Report report = assay::run(
        {assay::with_cases(7, assay::property("passes", [&](int a, bool) { log_.add(a); })),
         assay::property("fails", to_1000, [](int n) { EXPECT_LT(n, 500); })});
    EXPECT_EQ(report.passed, 1);
    EXPECT_THAT(report.failures.at(0).message, HasSubstr("parameter 1 = 500"));
    EXPECT_THAT(report.failures.at(0).message, HasSubstr(std::to_string(assay::seed())));
  });
  EXPECT_THAT(outcome.failures, IsEmpty());
  EXPECT_EQ(log_.all().size(), 7U);
}

TEST(ParameterNames, ComeFromTheDeclarations) {
  using assay::detail::parameter_names;
  EXPECT_THAT(
      parameter_names("(const std::map<int, int>& a, assay::Choices &c, unsigned int, T b)"),
      ElementsAre("a", "", "b"));
  EXPECT_THAT(parameter_names("(std::string, const T&)"), ElementsAre("", ""));
  EXPECT_THAT(parameter_names("()"), IsEmpty());
}

}  // namespace
}  // namespace engine_tests
