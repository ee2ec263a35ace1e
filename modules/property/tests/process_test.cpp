// What passing cases do to their process lasts, as it does after the body of a plain test.
#include <dlfcn.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/last_check.hpp"
#include "engine.hpp"

namespace engine_tests {
namespace {

void pass_a_property() { PROPERTY((int), {}, .cases = 2)(); }

TEST_F(Engine, WhatPassingCasesChangeIsSeenAfterwards) {
  const Outcome outcome = run([] {
    int calls = 0;
    PROPERTY((int), { std::printf("case %d\n", ++calls); }, .cases = 2)();
    const assay::Report report =
        assay::run({assay::with_cases(7, assay::property("counts", [&](int) { ++calls; })),
                    assay::test("crashes", [] { std::abort(); }),
                    assay::with_cases(5, assay::property("counts on", [&](int) { ++calls; }))});
    std::printf("%d calls, %d passed\n", calls, static_cast<int>(report.passed));
  });
  EXPECT_THAT(outcome.failures, IsEmpty());
  EXPECT_THAT(outcome.output, testing::EndsWith("]\ncase 1\ncase 2\n14 calls, 2 passed\n"));
}

TEST_F(Engine, AllExitHandlersRunOnceAndSeeTheCases) {
  static const Log* const log = &log_;
  static int calls = 0;
  const Outcome unmet = run([&] {
    std::atexit([] { log->add(calls); });
    PROPERTY((int), {
      ++calls;
      static testing::MockFunction<void()> mock;
      [[maybe_unused]] static const auto& once = EXPECT_CALL(mock, Call());
    })
    ();
  });
  EXPECT_THAT(message(unmet), HasSubstr("never called"));
  EXPECT_THAT(log_.all(), ElementsAre(100));
  EXPECT_THAT(message(run(PROPERTY((int), { std::atexit([] { _exit(3); }); }))),
              HasSubstr("status 3"));
}

TEST_F(Engine, ChecksAndFoldersFromBeforeAPropertyAreStillOwned) {
  const Outcome outcome = run([] {
    static const auto* const check =
        new assay::detail::LastCheck([] { ADD_FAILURE() << "checked last"; });
    assay::note(check != nullptr ? assay::temp_dir().string() : "");
    pass_a_property();
    pass_a_property();
  });
  EXPECT_THAT(message(outcome), HasSubstr("checked last"));
  EXPECT_FALSE(std::filesystem::exists(outcome.notes.at(0)));
}

TEST_F(Engine, PassingCasesHaveTheTestsIdTimersAndLocks) {
  const int process = getpid();
  static volatile std::sig_atomic_t rings = 0;
  std::signal(SIGALRM, [](int) { rings = 1; });
  ualarm(20'000, 0);
  PROPERTY((int), {
    EXPECT_EQ(getpid(), process);
    while (rings == 0) usleep(1000);
  })
  ();
  EXPECT_EQ(getpid(), process);
  EXPECT_FALSE(os::has_children());
}

TEST_F(Engine, ACrashOrAHangAfterAPropertyIsTheTests) {
  const Outcome crashed = run([] {
    pass_a_property();
    std::abort();
  });
  const Outcome hung = run([] {
    pass_a_property();
    assay::set_timeout(1ms);
    pause();
  });
  EXPECT_THAT(crashed.failures.at(0).stack, Not(IsEmpty()));
  EXPECT_EQ(hung.failures.at(0).kind, FailureKind::timeout);
}

TEST_F(Engine, ACaseMayCloseEveryDescriptor) {
  int calls = 0;
  PROPERTY((int), {
    closefrom(STDERR_FILENO + 1);
    ++calls;
  })
  ();
  EXPECT_EQ(calls, 100);
}

TEST_F(Engine, ACheckThatFailsInAForkOfACaseShrinks) {
  const Outcome outcome = run(PROPERTY((int n),
                                       {
                                         if (auto child = os::fork_child()) {
                                           child->wait();
                                         } else {
                                           EXPECT_LT(n, 500);
                                           _exit(0);
                                         }
                                       },
                                       .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("500"));
}

TEST_F(Engine, AStreamThatACaseKeptStillLeadsToTheOutput) {
  const Outcome outcome = run([] {
    int kept = -1;
    pass_a_property();
    PROPERTY((int), { kept = dup(STDERR_FILENO); }, .cases = 1)();
    pass_a_property();
    os::write_all(kept, "later\n");
  });
  EXPECT_THAT(outcome.failures, IsEmpty());
  EXPECT_EQ(outcome.output, "later\n");
}

TEST_F(Engine, AChildFromBeforeAPropertyCanStillBeWaitedFor) {
  const Outcome outcome = run([] {
    os::Child child = os::spawn({.arguments = {"sh", "-c", "exit 7"}});
    int calls = 0;
    PROPERTY((int), { ++calls; })();
    EXPECT_EQ(calls, 100);
    EXPECT_EQ(child.wait().code, 7);
  });
  EXPECT_THAT(outcome.failures, IsEmpty());
}

TEST_F(Engine, APropertyRunsAndShrinksOffTheMainThread) {
  const Outcome outcome = run([] {
    std::thread(pass_a_property).join();
    std::thread(PROPERTY((int n), { EXPECT_LT(n, 500); }, .generator = to_1000)).join();
  });
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  EXPECT_EQ(outcome.failures.size(), 1U);
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(Engine, MemoryDoesNotGrowWithTheCases) {
  if (dlsym(RTLD_DEFAULT, "__sanitizer_get_heap_size") != nullptr) {
    GTEST_SKIP() << "a sanitizer holds on to what is freed";
  }
  constexpr int cases = 30'000;
  int calls = 0;
  run(PROPERTY((bool flag, Choices& c),
               {
                 assay::label(flag ? "set" : "clear");
                 assay::subtest("inner", [&] { assay::note(c.string(8)); });
                 assay::note(std::to_string(assay::seed()));
                 if (++calls == 1 || calls == 1000 || calls == cases) {
                   log_.add(os::process_info(getpid()).value().resident_bytes);
                 }
               },
               .cases = cases));
  EXPECT_LT(log_.all().at(2) - log_.all().at(1), 16 * cases);
}

}  // namespace
}  // namespace engine_tests
