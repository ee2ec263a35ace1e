// Properties in a process that has other threads, which a fork would lose.
#include <condition_variable>
#include <csignal>
#include <thread>

#include "engine.hpp"

namespace engine_tests {
namespace {

/// Like a pool, it cannot be used or destroyed without its thread.
class Worker {
 public:
  Worker() : thread_([this] { serve(); }) {}
  ~Worker() { hand(Job::quit); }

  void use() { hand(Job::work); }

 private:
  enum class Job { none, work, quit };

  void hand(Job job) {
    std::unique_lock lock(mutex_);
    job_ = job;
    changed_.notify_all();
    changed_.wait(lock, [&] { return job_ == Job::none; });
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (Job job = Job::none; job != Job::quit; changed_.notify_all()) {
      changed_.wait(lock, [&] { return job_ != Job::none; });
      job = std::exchange(job_, Job::none);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Job job_ = Job::none;
  std::jthread thread_;
};

class BesideThreads : public Engine {
 protected:
  Outcome run_beside_worker(const std::function<void()>& property,
                            std::chrono::milliseconds limit = 30s) {
    return run(
        [&] {
          worker_.emplace();
          property();
          worker_.reset();
        },
        limit);
  }

  std::optional<Worker> worker_;
};

TEST_F(BesideThreads, CasesThatNeedThemPassAndShrink) {
  EXPECT_EQ(run_beside_worker(PROPERTY((int), { worker_->use(); })).status, Status::passed);
  const Outcome outcome = run_beside_worker(PROPERTY((int n),
                                                     {
                                                       worker_->use();
                                                       EXPECT_LT(n, 500);
                                                     },
                                                     .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  EXPECT_EQ(outcome.failures.size(), 1U);
}

TEST_F(BesideThreads, AFailureThatEarlierCasesCausedIsNeitherShrunkNorSaved) {
  int calls = 0;
  const Outcome outcome = run_beside_worker(PROPERTY((int), { EXPECT_LT(calls++, 10); }));
  EXPECT_THAT(message(outcome), HasSubstr("actual: 10 vs 10"));
  EXPECT_THAT(message(outcome), HasSubstr("neither shrunk nor saved"));
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(BesideThreads, ACrashShrinks) {
  const Outcome outcome = run_beside_worker(PROPERTY((int n),
                                                     {
                                                       if (n >= 500) std::abort();
                                                     },
                                                     .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::crash);
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(BesideThreads, AHangShrinks) {
  const Outcome outcome =
      run_beside_worker(PROPERTY((int n),
                                 {
                                   while (n >= 2) pause();
                                 },
                                 .generator = to_1000, .examples = {0}, .case_timeout = 300ms));
  EXPECT_THAT(input(outcome), ElementsAre("2"));
  EXPECT_EQ(outcome.failures.size(), 1U);
}

TEST_F(BesideThreads, ACrashThatNeedsThemShrinks) {
  const Outcome outcome = run_beside_worker(PROPERTY((int n),
                                                     {
                                                       worker_->use();
                                                       if (n >= 500) std::abort();
                                                     },
                                                     .generator = to_1000));
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].kind, FailureKind::crash);
  EXPECT_TRUE(os::exists(file()));
}

TEST_F(BesideThreads, AFailureShrinksThoughTheSetUpCannotRunTwice) {
  const Outcome outcome = run_beside_worker([&] {
    ASSERT_TRUE(std::filesystem::create_directory(package_ + "/port"));
    PROPERTY((int n),
             {
               worker_->use();
               EXPECT_LT(n, 500);
             },
             .generator = to_1000)
    ();
  });
  EXPECT_THAT(input(outcome), ElementsAre("500"));
}

TEST_F(BesideThreads, TheCaseAtTheTestsLimitIsReported) {
  const Outcome outcome = run_beside_worker(PROPERTY((int n),
                                                     {
                                                       log_.add(n);
                                                       while (n >= 3) pause();
                                                     },
                                                     .generator = to_1000),
                                            500ms);
  EXPECT_THAT(input(outcome), ElementsAre(std::to_string(log_.all().back())));
  EXPECT_THAT(message(outcome), HasSubstr("was running at the time limit"));
}

}  // namespace
}  // namespace engine_tests
