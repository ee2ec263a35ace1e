// The fakes that touch nothing outside their own object.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <thread>

#include "assay/fakes.hpp"
#include "failures_of.hpp"

namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(FakeClock, MovesOnlyWhenTold) {
  assay::FakeClock clock;
  const std::chrono::steady_clock::time_point start = clock.now();
  std::this_thread::sleep_for(1ms);
  EXPECT_EQ(clock.now(), start);
  clock.advance(2s);
  clock.sleep_for(24h);
  clock.advance(0.5s);
  EXPECT_EQ(clock.now() - start, 24h + 2500ms);
  clock.set(start + 1s);
  EXPECT_EQ(clock.now() - start, 1s);
}

TEST(FakeClock, ASleepNeverMovesItBack) {
  assay::FakeClock clock(10s);
  clock.sleep_for(-1s);
  clock.sleep_until(clock.now() - 5s);
  EXPECT_EQ(clock.now().time_since_epoch(), 10s);
  clock.sleep_until(clock.now() + 5s);
  clock.advance(-1s);
  EXPECT_EQ(clock.now().time_since_epoch(), 14s);
}

TEST(FakeClock, GivesTheTimeOfDay) {
  using namespace std::chrono;
  const assay::FakeClock clock(sys_days(2024y / February / 29));
  EXPECT_EQ(system_clock::to_time_t(clock.system_now()), 1709164800);
}

TEST(FakeClock, OverflowIsAnErrorThatChangesNothing) {
  using std::chrono::hours;
  using std::chrono::nanoseconds;
  assay::FakeClock clock(1ns);
  EXPECT_THROW(clock.advance(nanoseconds::max()), assay::Error);
  EXPECT_THROW(clock.advance(hours::max()), assay::Error);
  EXPECT_THROW(clock.sleep_for(hours::max()), assay::Error);
  EXPECT_THROW(clock.set(hours::min()), assay::Error);
  EXPECT_THROW(clock.sleep_for(std::chrono::duration<double>(NAN)), assay::Error);
  EXPECT_EQ(clock.now().time_since_epoch(), 1ns);
  clock.advance(nanoseconds::max() - 1ns);
  EXPECT_EQ(clock.now(), assay::FakeClock::time_point::max());
}

TEST(FakeClock, LosesNoAdvanceBetweenThreads) {
  assay::FakeClock clock;
  const auto tick = [&] {
    for (int i = 0; i < 100000; ++i) clock.advance(1ns);
  };
  std::thread other(tick);
  tick();
  other.join();
  EXPECT_EQ(clock.now().time_since_epoch(), 200000ns);
}

TEST(FakeChronoClock, IsAClockForEachTagThatAScopeLeavesAsItFoundIt) {
  using First = assay::FakeChronoClock<struct FirstTag>;
  using Second = assay::FakeChronoClock<struct SecondTag>;
  static_assert(std::chrono::is_clock_v<First>);
  First::advance(3s);
  assay::subtest("moves it", [] {
    First::sleep_for(1h);
    EXPECT_EQ(First::now().time_since_epoch(), 1h + 3s);
    EXPECT_THROW(First::advance(std::chrono::hours::max()), assay::Error);
  });
  EXPECT_EQ(First::now().time_since_epoch(), 3s);
  EXPECT_EQ(Second::now().time_since_epoch(), 0s);
}

TEST(FakeStream, TransfersAreShortUnderALimit) {
  assay::FakeStream stream("abcde");
  stream.limit(2);
  std::string buffer(4, '.');
  EXPECT_EQ(stream.read(buffer), 2);
  EXPECT_EQ(stream.read(buffer, 2, 1), 1);
  EXPECT_EQ(buffer, "abc.");
  EXPECT_EQ(stream.read(buffer.data(), 4), 2);
  EXPECT_EQ(stream.read(buffer), 0);
  EXPECT_EQ(stream.write("xyz"), 2);
  EXPECT_EQ(stream.flush(), 0);
  EXPECT_EQ(stream.output, "xy");
  EXPECT_EQ(stream.calls(), 6U);
}

TEST(FakeStream, SoManyMoreCallsSucceedAndTheNextFails) {
  assay::FakeStream stream;
  stream.flush();
  stream.fail_after(0, EIO);
  stream.fail_after(2, std::errc::no_space_on_device);
  EXPECT_EQ(stream.write("a"), 1);
  EXPECT_EQ(stream.flush(), 0);
  EXPECT_EQ(stream.write("b"), -1);
  EXPECT_EQ(errno, ENOSPC);
  EXPECT_EQ(stream.error(), std::errc::no_space_on_device);
  EXPECT_EQ(stream.write("c"), 1);
  EXPECT_FALSE(stream.error());
  EXPECT_EQ(stream.output, "ac");
  EXPECT_EQ(stream.calls(), 5U);
}

TEST(FakeStream, ABadRangeOrOverflowChangesNothing) {
  assay::FakeStream stream("abc");
  stream.fail_after(0, EIO);
  std::string buffer(2, '.');
  EXPECT_THROW(stream.read(buffer, 1, 2), assay::Error);
  EXPECT_THROW(stream.read(nullptr, 1), assay::Error);
  EXPECT_THROW(stream.write("ab", 1, SIZE_MAX), assay::Error);
  EXPECT_THROW(stream.write("ab", 3, 0), assay::Error);
  EXPECT_THROW(stream.write(buffer.data(), SIZE_MAX), assay::Error);
  EXPECT_THROW(stream.fail_after(SIZE_MAX, EIO), assay::Error);
  EXPECT_THROW(stream.fail_after(1, 0), assay::Error);
  EXPECT_EQ(stream.calls() + stream.position + stream.output.size(), 0U);
  EXPECT_EQ(stream.flush(), -1);
}

TEST(FakeStream, IsAnIostreamOverTheSameBytes) {
  assay::FakeStream fake("12 words\nrest");
  fake.limit(1);
  std::iostream& stream = fake;
  int number = 0;
  std::string line;
  std::getline(stream >> number, line);
  stream << "got " << number << std::endl;
  EXPECT_EQ(line, " words");
  EXPECT_EQ(fake.output, "got 12\n");
  EXPECT_EQ(stream.get(), 'r');
  EXPECT_TRUE(stream.unget());
  EXPECT_EQ(fake.input.substr(fake.position), "rest");
  stream >> line;
  EXPECT_TRUE(stream.eof() && !stream.bad());
}

TEST(FakeStream, AFaultMakesTheIostreamBad) {
  const std::vector<void (*)(std::iostream&)> uses = {
      [](std::iostream& stream) { stream << "text"; },
      [](std::iostream& stream) { stream.flush(); },
      [](std::iostream& stream) { stream.get(); },
  };
  for (const auto use : uses) {
    assay::FakeStream fake("text");
    fake.fail_after(0, EIO);
    use(fake.stream());
    EXPECT_TRUE(fake.stream().bad());
  }
}

TEST(SeededRandom, IsAStandardGeneratorFromTheTestsSeed) {
  static_assert(std::uniform_random_bit_generator<assay::SeededRandom>);
  EXPECT_EQ(assay::SeededRandom()(), assay::SeededRandom(assay::seed())());
  // SplitMix64's published first outputs for the seed 0.
  assay::SeededRandom random(0);
  EXPECT_EQ(random(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random(), 0x6e789e6aa1b965f4U);
  EXPECT_THROW(random.below(0), assay::Error);
}

TEST(SeededRandom, ShufflesTheSameEverywhere) {
  std::vector<int> items(8);
  std::iota(items.begin(), items.end(), 0);
  assay::SeededRandom(7).shuffle(items);
  EXPECT_THAT(items, ElementsAre(1, 4, 5, 2, 6, 0, 3, 7));
}

TEST(SeededRandom, ShufflesIntoEveryOrderEquallyOften) {
  assay::SeededRandom random(1);
  std::map<std::string, int> orders;
  for (int i = 0; i < 6000; ++i) {
    std::string letters = "abc";
    random.shuffle(letters);
    ++orders[letters];
  }
  EXPECT_EQ(orders.size(), 6U);
  for (const auto& [order, count] : orders) EXPECT_NEAR(count, 1000, 120) << order;
}

TEST(ScriptedSys, AnUnusedAnswerOrAnUnforeseenQuestionFailsTheTest) {
  EXPECT_THAT(failures_of([] {
                assay::ScriptedSys sys({.host_name = "db1", .cpu_count = 64});
                EXPECT_EQ(sys.cpu_count(), 64);
                EXPECT_THROW(sys.user(), assay::Error);
              }),
              ElementsAre(HasSubstr("did not foresee a call of user()"),
                          HasSubstr("nothing called host_name()")));
  EXPECT_THROW(assay::ScriptedSys({.cpu_count = 0}), assay::Error);
}

TEST(ScriptedSys, ASkippedTestNeedNotUseItsScript) {
  EXPECT_THAT(failures_of([] {
                const assay::ScriptedSys sys({.user = "ada"});
                GTEST_SKIP();
              }),
              ElementsAre());
}

}  // namespace
