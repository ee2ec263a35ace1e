#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <future>
#include <thread>

#include "assay/trial/isolation.hpp"

namespace {

using namespace std::chrono_literals;
using assay::detail::capture;
using assay::detail::Outcome;
using assay::detail::Status;
using testing::ElementsAre;
using testing::HasSubstr;

[[noreturn]] void hang() {
  while (true) pause();
}

std::vector<std::string> child_names(const Outcome& outcome) {
  std::vector<std::string> names;
  names.reserve(outcome.children.size());
  for (const Outcome& child : outcome.children)
    names.push_back(child.name.substr(outcome.name.size()));
  return names;
}

TEST(Run, ShowsWhatItsBodiesChanged) {
  std::vector<int> order;
  const assay::Report report = assay::run({assay::test("a", [&] { order.push_back(1); }),
                                           assay::test("b",
                                                       [&] {
                                                         order.push_back(2);
                                                         FAIL();
                                                       }),
                                           assay::test("c", [&] { order.push_back(3); })});
  EXPECT_THAT(order, ElementsAre(1, 2, 3));
  EXPECT_EQ(report.passed, 2);
  EXPECT_EQ(report.failed, 1);
}

TEST(Run, GoesOnAfterAHangACrashAndAnExit) {
  int reached = 0;
  const assay::Report report = assay::run({assay::with_timeout(30ms, assay::test("hangs", hang)),
                                           assay::test("crashes", [] { std::abort(); }),
                                           assay::test("exits", [] { std::exit(0); }),
                                           assay::test("passes", [&] { ++reached; })});
  EXPECT_EQ(reached, 1);
  ASSERT_EQ(report.failures.size(), 3U);
  EXPECT_EQ(report.failures[0].message,
            "timeout: exceeded " + std::to_string(assay::detail::scaled(30ms).count()) + " ms");
  EXPECT_THAT(report.failures[1].message, HasSubstr("SIGABRT"));
  EXPECT_THAT(report.failures[2].message, HasSubstr("exited with status 0 before"));
}

TEST(Run, StillReportsToTheTestAfterAHang) {
  const Outcome outcome = assay::detail::isolate([] {
    EXPECT_EQ(assay::run({assay::with_timeout(10ms, assay::test("hangs", hang))}).failed, 1);
    ADD_FAILURE() << "afterwards";
  });
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(outcome.failures[0].message, HasSubstr("afterwards"));
}

TEST(Run, GivesVerdictsToTheSubtestsAfterOneThatCrashed) {
  const assay::Report report = assay::run({assay::test("parts", [] {
    assay::subtest("crashes", [] { std::abort(); });
    assay::subtest("fails", [] { FAIL(); });
  })});
  ASSERT_EQ(report.failures.size(), 2U);
  EXPECT_EQ(report.failures[0].name, "parts/crashes");
  EXPECT_EQ(report.failures[1].name, "parts/fails");
}

TEST(Run, KeepsTheProgramsDescriptorsThroughACrashAndDropsTheBodys) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  const auto crashes = [&] {
    EXPECT_GT(dup(ends[1]), 0);
    std::abort();
  };
  EXPECT_EQ(assay::run({assay::test("crashes", crashes)}).failed, 1);
  char byte = 0;
  EXPECT_EQ(write(ends[1], "x", 1), 1);
  close(ends[1]);
  EXPECT_EQ(read(ends[0], &byte, 1), 1);
  EXPECT_EQ(read(ends[0], &byte, 1), 0);
}

TEST(Run, GoesOnAfterACrashInARunInsideIt) {
  const auto inner = [] {
    EXPECT_EQ(assay::run({assay::test("inner", [] { std::abort(); })}).failed, 1);
  };
  const assay::Report report =
      assay::run({assay::test("survives", inner), assay::test("crashes too", [&] {
                    inner();
                    std::abort();
                  })});
  EXPECT_EQ(report.passed, 1);
  ASSERT_EQ(report.failures.size(), 1U);
  EXPECT_THAT(report.failures[0].message, HasSubstr("SIGABRT"));
}

TEST(Run, FailsABodyThatReturnsWhileAnotherOfItsThreadsIsCrashing) {
  const auto body = [] {
    static std::atomic<bool> crashing = false;
    // It is made as the crash is reported.
    assay::note([] {
      crashing = true;
      std::this_thread::sleep_for(50ms);
      return "";
    });
    std::thread(std::abort).detach();
    while (!crashing) std::this_thread::yield();
  };
  EXPECT_EQ(assay::run({assay::test("races", body)}).failed, 1);
}

TEST(Subtest, FromSeveralThreadsRunOneAtATime) {
  const Outcome outcome = capture([] {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([t] {
        for (int i = 0; i < 10; ++i)
          assay::subtest(std::to_string(10 * t + i), [i] { EXPECT_NE(i, 3); });
      });
    }
  });
  ASSERT_EQ(outcome.children.size(), 40U);
  for (const Outcome& child : outcome.children) {
    EXPECT_EQ(child.status, child.name.ends_with('3') ? Status::failed : Status::passed)
        << child.name;
  }
}

TEST(Subtest, InAThreadThatASubtestWaitsForIsInsideThatOne) {
  const Outcome outcome = capture([] {
    assay::subtest("outer", [] {
      std::async(std::launch::async, [] { assay::subtest("inner", [] {}); }).get();
    });
  });
  ASSERT_THAT(child_names(outcome), ElementsAre("/outer"));
  EXPECT_THAT(child_names(outcome.children[0]), ElementsAre("/inner"));
}

TEST(Note, IsMadeAtTheFirstFailureOnly) {
  int made = 0;
  const auto body = [&](bool fails) {
    return capture([&] {
      std::string state = "early";
      assay::note([&] { return ++made, state; });
      state = "late";
      EXPECT_FALSE(fails);
      EXPECT_FALSE(fails);
    });
  };
  EXPECT_THAT(body(false).notes, ElementsAre());
  EXPECT_THAT(body(true).notes, ElementsAre("late"));
  EXPECT_EQ(made, 1);
}

TEST(Note, IsNotMadeFromVariablesThatAnExceptionDestroyed) {
  const Outcome outcome = capture([] {
    std::string state(100, 'x');
    assay::note([&] { return state; });
    assay::note([copy = state] { return copy.substr(0, 2); });
    throw std::runtime_error("no");
  });
  EXPECT_THAT(outcome.notes, ElementsAre(HasSubstr("not made"), "xx"));
}

TEST(Note, IsNotMadeFromVariablesThatWentBeforeAMock) {
  const Outcome outcome = capture([] {
    testing::MockFunction<void()> mock;
    EXPECT_CALL(mock, Call());
    const std::string state(100, 'x');
    assay::note([&] { return state + "!"; });
    assay::note(std::string_view("a view"));
  });
  EXPECT_THAT(outcome.notes, ElementsAre(HasSubstr("not made"), "a view"));
}

TEST(Note, KeepsItsPlaceAmongTheOthers) {
  const Outcome outcome = capture([] {
    assay::note([] { return "first"; });
    assay::note("second");
    assay::note([] { return "third"; });
    ADD_FAILURE();
    assay::note("fourth");
  });
  EXPECT_THAT(outcome.notes, ElementsAre("first", "second", "third", "fourth"));
}

TEST(Arguments, AreShownAsTheyWereWritten) {
  const Outcome outcome = capture([] {
    EXPECT_CLOSE(EDOM, NAN, 1.0);
    EXPECT_IS_OK(std::error_code{EDOM, std::generic_category()});
    ASSERT_IS_ERR(std::optional(EDOM));
  });
  ASSERT_EQ(outcome.failures.size(), 3U);
  EXPECT_THAT(outcome.failures[0].message, testing::StartsWith("EDOM is not within 1.0 of NAN\n"));
  EXPECT_THAT(outcome.failures[1].message, testing::StartsWith("std::error_code{EDOM, std::"));
  EXPECT_THAT(outcome.failures[2].message, testing::StartsWith("std::optional(EDOM) is not an"));
}

TEST(Arguments, MayBeAnyDurationAndABodyThatCannotBeCopied) {
  const auto hangs = assay::test("hangs", [owned = std::make_unique<int>()] { hang(); });
  EXPECT_EQ(assay::run({assay::with_timeout(0.02s, hangs)}).failures.at(0).message,
            "timeout: exceeded " + std::to_string(assay::detail::scaled(20ms).count()) + " ms");
  EXPECT_CLOSE(1s, 1005ms, 5ms);
  EXPECT_EQ(capture([] { EXPECT_CLOSE(1s, 1006ms, 5ms); }).status, Status::failed);
}

TEST(Note, OutlivesACrash) {
  const Outcome outcome = assay::detail::isolate([] {
    int step = 7;
    assay::note("plain");
    assay::note([&step] { return std::to_string(step); });
    std::abort();
  });
  EXPECT_THAT(outcome.notes, ElementsAre("plain", "7"));
}

TEST(Capture, HasFailureSeesOnlyItsOwnBody) {
  bool before = true;
  bool after = false;
  capture([&] {
    before = HasFailure();
    ADD_FAILURE();
    after = HasFailure();
  });
  EXPECT_FALSE(before);
  EXPECT_TRUE(after);
  EXPECT_FALSE(HasFailure());
}

TEST(Failure, HasBothValuesOfAComparison) {
  const Outcome outcome = capture([] {
    const int sum = 3;
    EXPECT_EQ(sum, 4);
    EXPECT_THAT(sum, testing::Gt(5));
    EXPECT_LT(sum, 1);
  });
  ASSERT_EQ(outcome.failures.size(), 3U);
  EXPECT_EQ(outcome.failures[0].actual, "3");
  EXPECT_EQ(outcome.failures[0].expected, "4");
  EXPECT_EQ(outcome.failures[1].expected, "is > 5");
  EXPECT_EQ(outcome.failures[2].line, outcome.failures[0].line + 2);
}

TEST(LongMessage, KeepsItsHeadAndItsTail) {
  const auto outcome = assay::detail::capture(
      [] { ADD_FAILURE() << "first" << std::string(std::size_t{8} << 20U, 'x') << "last"; });
  const std::string& message = outcome.failures.at(0).message;
  EXPECT_LT(message.size(), 70'000U);
  EXPECT_TRUE(message.starts_with("Failed: first") && message.ends_with("last"));
}

}  // namespace
