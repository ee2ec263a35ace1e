#include <dlfcn.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "assay/base/text.hpp"
#include "assay/faults.hpp"
#include "assay/system/files.hpp"
#include "assay/test.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "sample_library.hpp"
#include "sweep_findings.hpp"

namespace {

namespace os = assay::detail::os;
using namespace std::chrono_literals;
using assay::detail::FailureKind;
using assay::detail::Outcome;
using assay::detail::Status;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

bool take_memory() {
  void* memory = sample::allocate(8);
  const bool got = memory != nullptr;
  std::free(memory);
  return got;
}

[[gnu::noinline]] void insist_on_memory() {
  if (!take_memory()) std::abort();
}

struct Swept {
  assay::SweepReport report;
  Outcome outcome;
};

/// Runs a sweep whose failures are returned, and do not fail this test.
Swept sweep_apart(const std::function<assay::SweepReport()>& sweep) {
  Swept swept;
  swept.outcome = assay::detail::capture([&] { swept.report = sweep(); });
  return swept;
}

TEST(Sweep, TriesEachBudgetInAFreshProcessAndThenEachCallAlone) {
  const std::string log = assay::temp_dir() / "log";
  int granted = 0;
  const assay::SweepReport report = assay::sweep_allocations(
      [&] {
        for (int i = 0; i < 3; ++i) granted += take_memory() ? 1 : 0;
      },
      [&] {
        std::ofstream(assay::temp_dir() / "log", std::ios::app)
            << granted << " granted, " << assay::refused_allocations() << " refused\n";
      });
  EXPECT_EQ(os::read_file(log),
            "0 granted, 3 refused\n1 granted, 2 refused\n2 granted, 1 refused\n"
            "3 granted, 0 refused\n2 granted, 1 refused\n2 granted, 1 refused\n");
  EXPECT_EQ(granted, 0);
  EXPECT_EQ(report.runs, 4U);
  EXPECT_EQ(report.faults, 3U);
  EXPECT_EQ(report.lone_faults, 2U);
  EXPECT_FALSE(report.error);
}

TEST(Sweep, TakesAPlainFunctionAndNoCheck) {
  EXPECT_EQ(assay::sweep_allocations(take_memory).faults, 1U);
}

TEST(Sweep, ReportsEachCrashWithTheCallThatWasMadeToFail) {
  const int line = __LINE__ + 2;
  const auto [report, outcome] = sweep_apart(
      [] { return assay::sweep_allocations([] { take_memory(), insist_on_memory(); }); });
  EXPECT_THAT(report.failed_budgets, ElementsAre(0, 1));
  ASSERT_EQ(outcome.failures.size(), 2U);
  const assay::detail::Failure& second = outcome.failures[1];
  EXPECT_EQ(second.kind, FailureKind::crash);
  EXPECT_EQ(second.line, line);
  EXPECT_THAT(second.message, testing::StartsWith("sweep_allocations failed at budget 1: the "
                                                  "action crashed after malloc was made to fail"));
  const auto stack_of_call = [](const std::string& message) {
    return message.substr(0, message.find("What followed"));
  };
  EXPECT_THAT(stack_of_call(second.message),
              AllOf(HasSubstr("insist_on_memory"), Not(HasSubstr("assay::detail"))));
  EXPECT_THAT(stack_of_call(outcome.failures[0].message),
              AllOf(HasSubstr("take_memory"), Not(HasSubstr("insist_on_memory"))));
  EXPECT_THAT(second.message, HasSubstr("SIGABRT"));
}

TEST(Sweep, ReportsAFailedCheckWithItsValuesNotesAndOutput) {
  const std::string path = assay::temp_dir() / "saved";
  const auto [report, outcome] = sweep_apart([&] {
    return assay::sweep_files(
        ENOSPC,
        [&] {
          assay::without_faults([&] { os::publish_file(path, "old"); });
          std::puts("saving");
          std::ofstream(path) << "new";
        },
        [&] {
          assay::note("a note");
          EXPECT_THAT(os::read_file(path), testing::AnyOf("old", "new"));
        });
  });
  EXPECT_THAT(report.failed_budgets, ElementsAre(1));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(outcome.failures[0].message,
              AllOf(HasSubstr("sweep_files (No space left on device) failed at budget 1: the check "
                              "failed after write was made to fail"),
                    HasSubstr("Actual: \"\""), HasSubstr("saving"), HasSubstr("a note")));
}

TEST(Sweep, AnActionMayThrowAfterAFaultAndIsStillChecked) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations([] { delete[] sample::allocate_with_new(8); },
                                    [] { ADD_FAILURE() << "checked"; });
  });
  EXPECT_THAT(report.failed_budgets, ElementsAre(0, 1));
  for (const auto& failure : outcome.failures) {
    EXPECT_THAT(failure.message, AllOf(HasSubstr("checked"), Not(HasSubstr("bad_alloc"))));
  }
}

TEST(Sweep, AnActionMayNotThrowWithoutAFault) {
  const auto [report, outcome] = sweep_apart(
      [] { return assay::sweep_files(EIO, [] { throw std::runtime_error("always"); }); });
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(
      outcome.failures[0].message,
      AllOf(HasSubstr("the action threw though no call was made to fail"), HasSubstr("always")));
}

TEST(Sweep, ReportsWhatFailedInASubtestOfItsCheck) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations([] {},
                                    [] { assay::subtest("part", [] { FAIL() << "inside"; }); });
  });
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("Failed: inside"));
}

TEST(Sweep, ACrashAfterADifferentSnapshotIsNothingForAnUpdateToMend) {
  const auto check = [] {
    assay::detail::fail({.kind = FailureKind::snapshot, .message = "differs"});
    std::abort();
  };
  const Swept swept = sweep_apart([&] { return assay::sweep_allocations([] {}, check); });
  EXPECT_EQ(swept.outcome.failures.at(0).kind, FailureKind::crash);
}

TEST(Sweep, AnExitIsAFailure) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations([] {
      if (!take_memory()) std::_Exit(0);
    });
  });
  EXPECT_THAT(report.failed_budgets, ElementsAre(0));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::exit);
}

TEST(Sweep, AHangIsReportedWithItsBudgetBeforeTheTestsLimit) {
  const auto limit = [] { return assay::detail::current_deadline().value().limit; };
  const auto hang = [&] {
    if (take_memory()) return;
    assay::restore_allocations();
    std::printf("[%s]\n", limit() <= assay::detail::scaled(80s) ? "in time" : "too late");
    assay::set_timeout(1ms);
    pause();
  };
  assay::set_timeout(100s);
  const Outcome outcome = sweep_apart([&] { return assay::sweep_allocations(hang); }).outcome;
  EXPECT_THAT(outcome.failures.at(0).message,
              AllOf(HasSubstr("at budget 0: time ran out in the action"), HasSubstr("[in time]")));
}

TEST(Sweep, ManyFailedBudgetsAreGroupedAndNoneIsLost) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations(
        [] {
          for (int i = 0; i < 50; ++i) take_memory();
        },
        [] { EXPECT_EQ(assay::refused_allocations(), 0U); });
  });
  EXPECT_EQ(report.failed_budgets.size(), 50U);
  ASSERT_EQ(outcome.failures.size(), 21U);
  EXPECT_THAT(outcome.failures.back().message,
              AllOf(HasSubstr("at budgets 20-49:"), HasSubstr("take_memory")));
  EXPECT_EQ(assay::detail::describe_budgets({1, 3, 4, 5, 9}), "budgets 1, 3-5, 9");
}

TEST(Sweep, ASkipInTheCheckSkipsTheTest) {
  const auto [report, outcome] = sweep_apart(
      [] { return assay::sweep_allocations(take_memory, [] { GTEST_SKIP() << "not here"; }); });
  EXPECT_EQ(outcome.status, Status::skipped);
}

TEST(Sweep, ACheckCanAskLeakSanitizer) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations(
        [] {
          // Many, since a stale pointer on the stack hides a block.
          std::array<void*, 3> blocks = {};
          for (void*& block : blocks) block = sample::allocate(8);
          if (!take_memory()) return blocks.fill(nullptr);
          for (void* block : blocks) std::free(block);
        },
        [] { EXPECT_FALSE(assay::has_leaks()); });
  });
  const bool sanitized = dlsym(RTLD_DEFAULT, "__lsan_do_leak_check") != nullptr;
  EXPECT_EQ(std::ranges::count(report.failed_budgets, 3U), sanitized ? 1 : 0);
  EXPECT_THAT(report.failed_budgets, testing::Each(AllOf(testing::Gt(0U), testing::Lt(4U))));
}

TEST(Sweep, AnErrnoOfZeroIsRefused) {
  const auto [report, outcome] = sweep_apart([] { return assay::sweep_files(0, [] {}); });
  EXPECT_EQ(report.error, assay::FaultError::not_an_errno);
  EXPECT_EQ(report.runs, 0U);
  EXPECT_EQ(outcome.status, Status::failed);
}

TEST(Sweep, SetsTheCallersBudgetAside) {
  assay::fail_allocations_after(0);
  const assay::SweepReport report = assay::sweep_allocations(take_memory);
  const bool afterwards = take_memory();
  assay::restore_allocations();
  EXPECT_EQ(report.runs, 2U);
  EXPECT_FALSE(afterwards);
}

TEST_EACH(Sweep, WorksInARow, (std::size_t count), std::vector<std::size_t>{0, 2}) {
  const auto allocate = [&] {
    for (std::size_t i = 0; i < count; ++i) take_memory();
  };
  EXPECT_EQ(assay::sweep_allocations(allocate).faults, count);
}

struct Wordy {
  int number;
  bool operator==(const Wordy&) const = default;
  [[gnu::noinline]] std::string text() const {
    return std::string(100, ' ') + std::to_string(number);
  }
  friend std::ostream& operator<<(std::ostream& out, const Wordy& wordy) {
    return out << wordy.text();
  }
};

TEST(Sweep, ACheckOrAMockThatFailsInsideTheActionIsReported) {
  testing::MockFunction<void()> forbidden;
  EXPECT_CALL(forbidden, Call()).Times(0);
  const std::string text(100, 'x');
  const std::vector<std::function<void()>> failing = {
      [] { EXPECT_EQ(1, 2); },
      [&] { EXPECT_EQ(text, "y") << text; },
      [&] { ASSERT_TRUE(text.empty()); },
      [&] { EXPECT_THAT(text, HasSubstr("y")); },
      [] { ADD_FAILURE(); },
      [&] { forbidden.Call(); },
      [] { EXPECT_IS_OK(std::make_error_code(std::errc::not_enough_memory)); },
      [] { EXPECT_EQ(Wordy{1}, Wordy{2}); },
      [] { ADD_FAILURE() << Wordy{1}.text(); }};
  for (const auto& fails : failing) {
    const Swept swept = sweep_apart([&] {
      return assay::sweep_allocations([&] {
        if (!take_memory()) fails();
      });
    });
    EXPECT_THAT(swept.report.failed_budgets, ElementsAre(0)) << &fails - failing.data();
    EXPECT_THAT(swept.outcome.failures.at(0).message, HasSubstr("the action failed"));
  }
}

TEST(Sweep, AMockThatIsCalledAsExpectedMeetsNoFault) {
  testing::MockFunction<void()> allowed;
  EXPECT_CALL(allowed, Call()).Times(testing::AnyNumber());
  EXPECT_EQ(assay::sweep_allocations([&] { allowed.Call(); }).faults, 0U);
}

TEST(Sweep, AMockThatARunLeaksIsReported) {
  const auto [report, outcome] = sweep_apart([] {
    return assay::sweep_allocations([] {
      auto* mock = assay::without_faults([] { return new testing::MockFunction<void()>(); });
      assay::without_faults([&] { EXPECT_CALL(*mock, Call()).Times(0); });
      if (take_memory()) delete mock;
    });
  });
  EXPECT_THAT(report.failed_budgets, ElementsAre(0));
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("leaked mock object"));
}

TEST(Sweep, WhatARunExpectsOfTheTestsOwnMockIsChecked) {
  const auto mock = std::make_unique<testing::MockFunction<void()>>();
  const auto [report, outcome] = sweep_apart([&] {
    return assay::sweep_allocations([&] {
      assay::without_faults([&] { EXPECT_CALL(*mock, Call()); });
      if (take_memory()) assay::without_faults([&] { mock->Call(); });
    });
  });
  EXPECT_THAT(report.failed_budgets, ElementsAre(0));
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("never called"));
}

TEST(Budget, ACheckThatFailsUnderItIsRecorded) {
  const Outcome outcome =
      assay::detail::capture([] { assay::with_failing_allocations(0, [] { EXPECT_EQ(1, 2); }); });
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::assertion);
}

}  // namespace

namespace testing {
namespace {

TEST(Sweep, ReachesATestInTheNamespaceOfGoogleTest) {
  const auto allocate = [] {
    void* volatile memory = std::malloc(8);
    std::free(memory);
  };
  EXPECT_EQ(assay::sweep_allocations(allocate).faults, 1U);
}

}  // namespace
}  // namespace testing
