// A piece of a test gives the same outcome from a fork as from a new process.
#include "assay/trial/isolation.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <fstream>
#include <future>
#include <thread>

#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// While one lives, a fork would lose its thread.
class Bystander {
 public:
  explicit Bystander(bool is_wanted) {
    if (is_wanted) thread_ = std::jthread([done = done_.get_future()] { done.wait(); });
  }
  ~Bystander() { done_.set_value(); }

 private:
  std::promise<void> done_;
  std::jthread thread_;
};

auto ways_to_start() { return std::vector{named("fork", false), named("spawn", true)}; }

void end_as_told(std::string_view how, char* slate) {
  run_scope(Scope::Kind::apart, {}, 0, [&] {
    how.copy(slate, how.size());
    std::printf("in the piece\n");
    if (how == "check") ADD_FAILURE();
    if (how == "crash") std::abort();
    if (how == "exit") std::exit(0);
    if (how == "hang") set_timeout(1ms), pause();
    if (how == "at exit") std::atexit([] { _exit(3); });
  });
}

TEST_EACH(Isolated, EachEndingIsAnOutcomeAndLeavesTheSlate, (bool spawns), ways_to_start()) {
  const Bystander bystander(spawns);
  std::printf("before the piece\n");
  Isolator isolator(end_as_told, 16);
  if (is_on_errand()) return;
  for (const auto& [how, kind] :
       std::map<std::string, FailureKind>{{"check", FailureKind::assertion},
                                          {"crash", FailureKind::crash},
                                          {"exit", FailureKind::exit},
                                          {"hang", FailureKind::timeout},
                                          {"at exit", FailureKind::exit}}) {
    const Outcome outcome = isolator.run(how);
    ASSERT_EQ(outcome.failures.size(), 1U) << how;
    EXPECT_EQ(outcome.failures[0].kind, kind) << how;
    EXPECT_EQ(outcome.output, "in the piece\n") << how;
    EXPECT_EQ(std::string(isolator.slate(), how.size()), how);
  }
  EXPECT_EQ(isolator.run("pass").status, Status::passed);
}

TEST_EACH(Isolated, APieceStartsFromTheStateAtItsPlace, (bool spawns), ways_to_start()) {
  const Bystander bystander(spawns);
  int state = 0;
  for (int round = 1; round <= 3; ++round) {
    state += round;
    subtest(std::to_string(round), [&] {
      const Outcome outcome = isolate([&] { std::printf("%d", state++); });
      EXPECT_EQ(outcome.output, std::to_string(round * (round + 1) / 2));
    });
  }
  EXPECT_EQ(state, 6);
}

TEST_EACH(Isolated, ASubtestsCrashLeavesItsSiblingAVerdict, (bool spawns), ways_to_start()) {
  const Bystander bystander(spawns);
  const Outcome outcome = isolate([] {
    subtest("crashes", [] { std::abort(); });
    subtest("passes", [] {});
  });
  ASSERT_EQ(outcome.children.size(), 2U);
  EXPECT_EQ(outcome.children[0].status, Status::failed);
  EXPECT_EQ(outcome.children[1].status, Status::passed);
}

TEST_EACH(Isolated, PiecesNestAndShareTheirFiles, (bool spawns), ways_to_start()) {
  const Bystander bystander(spawns);
  const std::filesystem::path file = temp_dir() / "file";
  const Outcome outer =
      isolate([] { std::printf("%s", isolate([] { std::puts("inner"); }).output.c_str()); });
  EXPECT_EQ(outer.output, "inner\n");
  isolate([&] { std::ofstream(file) << "x"; }, {.shares_temp_dir = true});
  EXPECT_TRUE(exists(file));
}

TEST_EACH(Isolated, ALeakedMockFailsItsPiece, (bool spawns), ways_to_start()) {
  const Bystander bystander(spawns);
  const Outcome outcome = isolate([] {
    static auto* const mock = new testing::MockFunction<void()>();
    EXPECT_CALL(*mock, Call()).Times(0);
  });
  EXPECT_EQ(outcome.status, Status::failed);
  EXPECT_THAT(outcome.output, HasSubstr("leaked mock object"));
}

TEST(Isolated, APieceBesideAThreadCanUseIt) {
  std::promise<void> question;
  std::future<int> answer =
      std::async(std::launch::async, [&] { return question.get_future().wait(), 42; });
  bool has_asked = false;
  const Outcome outcome = isolate(
      [&] {
        question.set_value();
        has_asked = true;
        EXPECT_EQ(answer.get(), 42);
      },
      {.limit = 20s});
  if (!has_asked) question.set_value();
  EXPECT_EQ(outcome.status, Status::passed);
}

TEST(Isolated, APieceRunsThoughNoNewProcessGetsToIt) {
  const Bystander bystander(true);
  ASSERT_FALSE(is_on_errand());
  // LeakSanitizer adds a remark on the thread that a fork lacks.
  EXPECT_TRUE(isolate([] { std::puts("ran"); }).output.starts_with("ran\n"));
}

}  // namespace
}  // namespace assay::detail
