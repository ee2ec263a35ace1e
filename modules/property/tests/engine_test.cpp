// Which cases run, and who is told of them.
#include "engine.hpp"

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

TEST_F(Engine, EachTestNameHasItsOwnCases) {
  const auto cases_of = [&](const std::string& name) {
    log_.clear();
    name_ = name;
    run(PROPERTY((int n), { log_.add(n); }, .cases = 20));
    return log_.all();
  };
  EXPECT_EQ(cases_of("One.Name"), cases_of("One.Name"));
  EXPECT_NE(cases_of("One.Name"), cases_of("Other.Name"));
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

TEST_F(Engine, ASubtestMayDiscardItsCase) {
  const Outcome outcome =
      run(PROPERTY((Choices & c), { assay::subtest("assumes", [&] { c.assume(c.boolean()); }); }));
  EXPECT_EQ(outcome.status, Status::passed);
  EXPECT_EQ(outcome.property->cases, 100);
  EXPECT_GT(outcome.property->discarded, 0);
}

TEST_F(Engine, ASubtestFailsItsCaseAndSkipsOnlyItself) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         assay::subtest("skips", [] { GTEST_SKIP(); });
                                         assay::subtest("checks", [&] {
                                           assay::note(std::to_string(n));
                                           EXPECT_LT(n, 500);
                                         });
                                       },
                                       .generator = to_1000));
  EXPECT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  EXPECT_THAT(outcome.notes, ElementsAre("500"));
  EXPECT_EQ(run(PROPERTY((int), { assay::subtest("skips", [] { GTEST_SKIP(); }); })).status,
            Status::passed);
}

TEST_F(Engine, TheLimitOfASubtestEndsWithIt) {
  const Outcome outcome = run(PROPERTY((int),
                                       {
                                         assay::subtest("patient", [] { assay::set_timeout(0s); });
                                         pause();
                                       },
                                       .cases = 1),
                              100ms);
  EXPECT_THAT(message(outcome), testing::StartsWith("timeout: exceeded 100 ms"));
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

TEST_F(Engine, ASkipSkipsTheWholeProperty) {
  const Outcome outcome = run(PROPERTY((int), {
    log_.add(1);
    GTEST_SKIP() << "not here";
  }));
  EXPECT_EQ(outcome.status, Status::skipped);
  EXPECT_THAT(outcome.skip_reason, HasSubstr("not here"));
  EXPECT_EQ(log_.all().size(), 1U);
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
  EXPECT_THAT(differs.notes, IsEmpty());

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

TEST_F(Engine, AgreeListsTheStepsUpToOneThatFailsItself) {
  for (void (*end)() :
       {+[] { throw std::runtime_error("no"); }, +[] { std::abort(); }, +[] { ADD_FAILURE(); }}) {
    const auto step = [&](int& total, int amount) {
      if (amount == 2) end();
      return total += amount;
    };
    const Outcome outcome = run(PROPERTY((), {
      assay::agree(assay::Machine{0, Counter(), step, add}, std::vector{9});
      assay::agree(assay::Machine{0, Counter(), step, add}, std::vector{1, 2, 4});
    }));
    EXPECT_THAT(outcome.notes, ElementsAre("the machine was at step 2\n  1. 1\n  2. 2"));
  }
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
  // The process that shrinks the second property goes through the first again.
  EXPECT_EQ(log_.all().size(), 14U);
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
