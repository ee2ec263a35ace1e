// Rows and subtests. The suite Ends has those that end their process.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <csignal>
#include <fstream>
#include <future>
#include <memory>
#include <thread>

void leak_a_mock();

using namespace std::chrono_literals;
using assay::named;
using assay::subtest;

namespace {

/// Appends a line to the file that TRACE names, if any.
void trace(const std::string& line) {
  if (const char* file = std::getenv("TRACE")) std::ofstream(file, std::ios::app) << line + "\n";
}

std::vector<int> traced_rows() {
  trace("evaluated");
  return {1, 2};
}

/// Has three rows when it is first evaluated, and one from then on.
std::vector<int> shrinking_rows() {
  const char* file = std::getenv("TRACE");
  if (file == nullptr) return {1};
  const bool first = !std::filesystem::exists(file);
  trace("evaluated");
  return first ? std::vector{1, 2, 3} : std::vector{1};
}

std::vector<std::unique_ptr<int>> move_only_rows() {
  std::vector<std::unique_ptr<int>> rows;
  rows.push_back(std::make_unique<int>(7));
  return rows;
}

std::vector<int> throwing_rows() { throw std::runtime_error("no table today"); }

void end_by(const std::string& way) {
  std::ofstream(assay::temp_dir() / "left behind") << "x";
  if (way == "crash") std::raise(SIGSEGV);
  if (way == "exit") std::exit(0);
  if (way == "hang") {
    assay::set_timeout(200ms);
    pause();
  }
}

void expect_a_new_folder() {
  const std::filesystem::path folder = assay::temp_dir();
  EXPECT_TRUE(folder.is_absolute());
  EXPECT_TRUE(is_empty(folder));
  std::ofstream(folder / "left behind") << "x";
  EXPECT_EQ(assay::temp_dir(), folder);
}

void expect_just_the_children_that_it_forks() {
  for (int i = 0; i < 2; ++i) {
    if (fork() == 0) _exit(0);
  }
  int reaped = 0;
  while (wait(nullptr) > 0) ++reaped;
  EXPECT_EQ(reaped, 2);
}

using Mock = testing::MockFunction<void()>;
Mock* older_mock = nullptr;

std::vector<std::string> fates_of_a_mock() {
  static Mock made_with_the_table;
  older_mock = &made_with_the_table;
  return {"leaked", "destroyed", "allowed", "static", "older"};
}

}  // namespace

TEST_EACH(Rows, Pass, (int n), traced_rows()) { EXPECT_GT(n, 0); }

TEST_EACH(Rows, Mixed, (const std::string& word),
          std::vector{named("first", std::string("unwanted")),
                      named("second one", std::string("skip")),
                      named("third", std::string("fine"))}) {
  if (word == "skip") GTEST_SKIP() << "not this row";
  ASSERT_EQ(word.size(), 4U);
}

TEST_EACH(Rows, SkipOne, (int n), std::vector{0, 1}) {
  if (n == 0) GTEST_SKIP();
}

TEST_EACH(Rows, Throw, (int n), std::vector{0, 1}) {
  if (n == 0) throw std::runtime_error("thrown in a row");
}

TEST_EACH(Rows, None, (int n), std::vector<int>{}) { EXPECT_EQ(n, n); }
TEST_EACH(Rows, NoTable, (int n), throwing_rows()) { EXPECT_EQ(n, n); }
TEST_EACH(Rows, Shrinking, (int n), shrinking_rows()) { trace("row " + std::to_string(n)); }
TEST_EACH(Rows, SameName, (int n), std::vector{named("x", 1), named("x", 2)}) { EXPECT_EQ(n, 2); }
TEST_EACH(Rows, MoveOnly, (const std::unique_ptr<int>& n), move_only_rows()) { EXPECT_EQ(*n, 7); }

TEST_EACH(Rows, HaveTheirOwnFolders, ([[maybe_unused]] int n), std::vector{0, 1, 2}) {
  expect_a_new_folder();
}

TEST_EACH(Rows, HaveSubtests, (int n), std::vector{0, 1}) {
  subtest("is one", [&] { EXPECT_EQ(n, 1); });
  subtest("is small", [&] { EXPECT_LT(n, 2); });
}

TEST_EACH(Rows, HaveTheirOwnProcesses, ([[maybe_unused]] int n), std::vector{0, 1, 2}) {
  static int runs = 0;
  EXPECT_EQ(++runs, 1);
}

// Each row waits for the other, so they pass only side by side.
TEST_EACH(Parallel, Rows, (int n), std::vector{0, 1}) {
  const char* file = std::getenv("TRACE");
  if (file == nullptr) GTEST_SKIP();
  std::ofstream(file + std::to_string(n)).close();
  while (!std::filesystem::exists(file + std::to_string(1 - n))) std::this_thread::sleep_for(1ms);
}

TEST(Subtests, RunInPlaceAndInOrder) {
  std::string order;
  const int process = getpid();
  EXPECT_TRUE(subtest("a", [&] {
    order += 'a';
    subtest("inner", [&] { order += 'i'; });
    EXPECT_EQ(getpid(), process);
  }));
  order += '-';
  subtest("b", [&] { order += 'b'; });
  EXPECT_EQ(order, "ai-b");
}

TEST(Subtests, Mixed) {
  subtest("outer", [] {
    subtest("fatal", [] { ASSERT_EQ(1, 2); });
    subtest("fine", [] { trace("outer/fine"); });
  });
  subtest("throws", [] { throw std::runtime_error("thrown in a subtest"); });
  subtest("skips", [] { GTEST_SKIP() << "not this subtest"; });
  subtest("fine", [] { trace("fine"); });
}

TEST(Subtests, SkipOne) {
  subtest("skips", [] { GTEST_SKIP(); });
  subtest("runs", [] {});
}

TEST(Subtests, SameName) {
  subtest("twin", [] {});
  subtest("twin", [] {});
}

TEST(Subtests, SlashInName) {
  subtest("a/b", [] {});
}

TEST(Subtests, WorkWithThreads) {
  std::atomic<int> turn = 0;
  std::thread helper([&] {
    while (turn != 1) std::this_thread::yield();
    ADD_FAILURE() << "from another thread";
    turn = 2;
  });
  subtest("threaded", [&] {
    turn = 1;
    while (turn != 2) std::this_thread::yield();
  });
  subtest("after", [] {});
  helper.join();
}

TEST(Subtests, FromSeveralThreads) {
  std::vector<std::jthread> threads;
  for (const char* name : {"a", "b", "c", "d"}) {
    threads.emplace_back([name] { subtest(name, [] { std::this_thread::sleep_for(2ms); }); });
  }
}

TEST(Subtests, HaveTheirOwnFolders) {
  expect_a_new_folder();
  const std::filesystem::path own = assay::temp_dir();
  std::filesystem::path used;
  subtest("first", [&] {
    expect_a_new_folder();
    used = assay::temp_dir();
  });
  EXPECT_FALSE(exists(used));
  subtest("second", [] { expect_a_new_folder(); });
  EXPECT_EQ(assay::temp_dir(), own);
  EXPECT_TRUE(exists(own / "left behind"));
}

TEST(Subtests, FailInTheirForks) {
  subtest("forks", [] {
    if (fork() != 0) return static_cast<void>(wait(nullptr));
    EXPECT_EQ(1, 2);
    _exit(0);
  });
  subtest("after", [] {});
}

TEST(Subtests, SeeOnlyTheirOwnFailures) {
  bool saw_its_own = false;
  subtest("fails", [&] {
    [] { FAIL(); }();
    saw_its_own = HasFatalFailure();
  });
  const bool test_has_failed = HasFailure();
  subtest("after", [&] { EXPECT_TRUE(saw_its_own && test_has_failed && !HasFailure()); });
}

TEST(Subtests, BesideARun) {
  const auto failing = [] { subtest("not selected", [] { FAIL(); }); };
  EXPECT_EQ(assay::run({assay::test("inner", failing)}).failed, 1);
  subtest("own", [] {});
}

TEST(Subtests, WaitForEveryChild) {
  subtest("alone", expect_just_the_children_that_it_forks);
  std::promise<void> done;
  const std::jthread bystander([&] { done.get_future().wait(); });
  subtest("beside a thread", expect_just_the_children_that_it_forks);
  done.set_value();
}

TEST(Subtests, CloseWhatTheTestOpened) {
  int ends[2];
  ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
  const std::filesystem::path file = assay::temp_dir() / "lock";
  const int lock = creat(file.c_str(), 0600);
  flock(lock, LOCK_EX);
  subtest("pipe", [&] {
    char byte = 0;
    close(ends[1]);
    EXPECT_EQ(read(ends[0], &byte, 1), 0);
  });
  subtest("lock", [&] {
    close(lock);
    EXPECT_EQ(flock(open(file.c_str(), O_RDONLY), LOCK_EX | LOCK_NB), 0);
  });
  subtest("everything", [] { closefrom(STDERR_FILENO + 1); });
}

TEST_EACH(Ends, Rows, (const char* way), std::vector{"crash", "", "hang", "exit", ""}) {
  end_by(way);
}

TEST_EACH(Ends, RowsAtExit, (bool badly), std::vector{true, false}) {
  if (badly) std::atexit([] { _exit(3); });
}

TEST_EACH(Ends, RowsWithMocks, (const std::string& fate), fates_of_a_mock()) {
  static Mock kept;
  static Mock* volatile mock;  // What it points to is no leak to LeakSanitizer.
  mock = fate == "static" ? &kept : fate == "older" ? older_mock : new Mock();
  EXPECT_CALL(*mock, Call());
  if (fate != "allowed" && fate != "older") mock->Call();
  if (fate == "allowed") testing::Mock::AllowLeak(mock);
  if (fate == "destroyed") delete mock;
}

TEST_EACH(Ends, RowsWithALibrarysMock, (bool leaks), std::vector{true, false}) {
  if (leaks) leak_a_mock();
}

TEST(Ends, SubtestsWithNoExitHandlers) {
  subtest("_exit", [] { _exit(0); });
  subtest("_Exit", [] { std::jthread(std::_Exit, 0); });
  subtest("after", [] {});
}

TEST(Ends, OnlyASubtest) {
  subtest("crash", [] { end_by("crash"); });
}

TEST(Ends, Subtests) {
  const std::jthread bystander([](const std::stop_token& stop) {
    while (!stop.stop_requested()) std::this_thread::sleep_for(1ms);
  });
  subtest("before", [] { ADD_FAILURE() << "once"; });
  subtest("crash", [] { end_by("crash"); });
  subtest("outer", [] {
    subtest("hang", [] { end_by("hang"); });
    subtest("fine", [] {});
  });
  subtest("exit", [] { end_by("exit"); });
  subtest("after", [] {});
}

TEST(Ends, NestedSubtests) {
  subtest("outer", [] {
    subtest("crash", [] { end_by("crash"); });
    subtest("middle", [] {
      subtest("exit", [] { std::quick_exit(0); });
      subtest("fails", [] { ADD_FAILURE(); });
    });
    subtest("hang", [] { end_by("hang"); });
    subtest("fine", [] {});
  });
  subtest("after", [] {});
}

TEST_EACH(Ends, SubtestsOfRows, (const char* way), std::vector{"crash", ""}) {
  subtest("first", [&] { end_by(way); });
  subtest("second", [] {});
}

TEST(Ends, WithAPipeOpen) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  subtest("crash", [] { end_by("crash"); });
  subtest("hang", [] { end_by("hang"); });
  subtest("pipe", [&] {
    char bytes[4];
    EXPECT_EQ(write(ends[1], "ab", 2), 2);
    close(ends[1]);
    EXPECT_EQ(read(ends[0], bytes, 4), 2);
    EXPECT_EQ(read(ends[0], bytes, 4), 0);
  });
}

TEST(Ends, BeforeSubtestsThatNeedAThread) {
  std::atomic<int> asked = 0;
  const std::jthread worker([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) asked = 0;
  });
  const auto ask = [&] {
    for (asked = 1; asked != 0;) std::this_thread::sleep_for(1ms);
  };
  subtest("outer", [&] {
    subtest("crash", [] { std::jthread(end_by, "crash"); });
    subtest("asks", ask);
  });
  subtest("asks", ask);
}

TEST(Ends, BeforeASubtestThatWaitsForAChild) {
  const int child = fork();
  if (child == 0) _exit(0);
  subtest("crash", [] { end_by("crash"); });
  subtest("waits", [&] { EXPECT_EQ(waitpid(child, nullptr, 0), child); });
}

TEST(CutOff, ASubtestExitsQuickly) {
  subtest("exit", [] { std::quick_exit(0); });
}

TEST(CutOff, ASubtestExitsAtOnce) {
  subtest("exit", [] { std::_Exit(0); });
}

TEST(CutOff, ASubtestClosesEverythingAndExits) {
  subtest("exit", [] { closefrom(STDERR_FILENO + 1), std::exit(0); });
}

TEST(CutOff, ASubtestExitsOffTheMainThread) {
  std::jthread([] { subtest("exit", [] { _exit(0); }); });
}
