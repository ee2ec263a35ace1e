// How a failure is confirmed, shrunk and reported.
#include <assay/snapshot.hpp>
#include <csignal>
#include <thread>

#include "assay/system/process_tree.hpp"
#include "engine.hpp"

namespace engine_tests {
namespace {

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
  EXPECT_THAT(message(outcome), HasSubstr("  n = 500\n  draw 1 = \"a\"  // failure_test.cpp:"));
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
    if (assay::detail::is_on_errand()) continue;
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
    if (assay::detail::is_on_errand()) continue;
    EXPECT_THAT(input(outcome), ElementsAre("600")) << name_of(kind);
    os::remove_file(file());
    log_.clear();
  }
}

TEST_F(Engine, AttemptsAndTheRestOfTheTestHaveEveryProcessor) {
  const int processors = os::processor_count();
  run([&] {
    PROPERTY((int n),
             {
               log_.add(os::processor_count());
               EXPECT_LT(n, 500);
             },
             .generator = to_1000)
    ();
    log_.add(os::processor_count());
  });
  EXPECT_THAT(log_.all(), testing::Each(processors));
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

TEST_F(Engine, AFailingExampleIsReportedAsItIs) {
  const Outcome outcome = run(PROPERTY((int n, const std::string&), { EXPECT_LT(n, 5); },
                                       .examples = {{1, "a"}, {99, "b"}}));
  EXPECT_THAT(message(outcome), HasSubstr("Example 2 failed:\n  n = 99\n  parameter 2 = \"b\""));
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, ASnapshotIsRefusedAndNoInputIsBlamed) {
  for (const Outcome& outcome : {run(PROPERTY((int n), { EXPECT_SNAPSHOT_FILE(n); })),
                                 run(PROPERTY((int n), { EXPECT_SNAPSHOT(n, "0"); }))}) {
    EXPECT_THAT(message(outcome), HasSubstr("a property keeps no snapshots"));
    EXPECT_THAT(input(outcome), IsEmpty());
  }
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, AGeneratorsMistakeFailsTheFirstCase) {
  const Outcome outcome = run(PROPERTY((Choices & c), { c.choose(std::vector<int>()); }));
  EXPECT_EQ(outcome.failures.at(0).kind, FailureKind::error);
  EXPECT_EQ(outcome.property->cases, 1);
  EXPECT_FALSE(os::exists(file()));
}

}  // namespace
}  // namespace engine_tests
