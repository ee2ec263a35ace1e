#include <gmock/gmock.h>

#include <map>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/context.hpp"
#include "fuzz/fuzz_result.hpp"
#include "fuzz/time_shares.hpp"
#include "instrumented/borrowed_cache.hpp"

namespace assay::detail {
namespace {

TEST(TimeShares, MostGoesToThePropertyThatStillGainsAndSomeToEach) {
  constexpr double total_ms = 60'000;
  TimeShares shares(3, 1, total_ms);
  std::array<double, 3> used = {};
  for (double left = total_ms; !shares.candidates(left).empty();) {
    const std::size_t next = shares.candidates(left).front();
    const double length = shares.begin_turn(next, left);
    shares.end_turn(next, length, length, next == 1);
    used.at(next) += length;
    left -= length;
  }
  EXPECT_GT(used[1], 0.75 * total_ms);
  EXPECT_GT(std::min(used[0], used[2]), 0.02 * total_ms);
  EXPECT_NEAR(used[0] + used[1] + used[2], total_ms, 50);
}

TEST(TimeShares, OnePropertyGetsAllJobsAfterItsFirstTurn) {
  TimeShares shares(1, 2, 1000);
  const double length = shares.begin_turn(0, 1000);
  EXPECT_THAT(shares.candidates(1000), testing::IsEmpty());
  shares.end_turn(0, length, length, true);
  shares.begin_turn(0, 700);
  EXPECT_THAT(shares.candidates(700), testing::ElementsAre(0));
}

TEST(TimeShares, EachGetsOneTurnThoughTheTimeIsUp) {
  TimeShares shares(2, 1, 1);
  shares.end_turn(0, shares.begin_turn(0, 1), 50, true);
  EXPECT_THAT(shares.candidates(-49), testing::ElementsAre(1));
}

TEST(FuzzResult, PassesOnlyIfCasesHavePassedAndNoTurnHasFailed) {
  const auto status_of = [](Outcome turn, std::optional<TurnAccount> account,
                            bool is_interrupted = false) {
    FuzzResult result({});
    result.add_turn(std::move(turn), account, is_interrupted);
    return std::move(result).finish(is_interrupted).status;
  };
  const TurnAccount whole{.cases = 5, .is_whole = true};
  EXPECT_EQ(status_of({.status = Status::passed}, whole), Status::passed);
  EXPECT_EQ(status_of({.status = Status::passed}, std::nullopt), Status::failed);
  EXPECT_EQ(status_of({.status = Status::passed}, TurnAccount{.discarded = 9, .is_whole = true}),
            Status::failed);
  EXPECT_EQ(status_of({.status = Status::failed}, whole), Status::failed);
  EXPECT_EQ(status_of({.status = Status::passed}, whole, true), Status::stale);
}

TEST(BorrowedCache, KeepsWhatIsReadAndNothingThatWouldBeWritten) {
  const std::string build = temp_dir();
  os::make_folders(build + "/_deps/zlib-src");
  os::write_atomically(build + "/CMakeCache.txt", replace_all(R"(# A comment: x=y
//No help, variable specified on the command line.
GIVEN:UNINITIALIZED=@/conan
//Computed
GENERATED_DIR:PATH=@/generated
CMAKE_TOOLCHAIN_FILE:FILEPATH=@/toolchain.cmake
FETCHCONTENT_BASE_DIR:PATH=@/_deps
FETCHCONTENT_SOURCE_DIR_ZLIB:PATH=
"ODD:NAME":STRING='a;${b}=c '
CMAKE_CACHEFILE_DIR:INTERNAL=@
)",
                                                              "@", build));
  std::map<std::string, std::string> values;
  for (const CacheEntry& entry : borrowed_cache(build))
    values[entry.name] = replace_all(entry.value, build, "@");
  EXPECT_EQ(values, (std::map<std::string, std::string>{
                        {"GIVEN", "@/conan"},
                        {"CMAKE_TOOLCHAIN_FILE", "@/toolchain.cmake"},
                        {"FETCHCONTENT_SOURCE_DIR_ZLIB", "@/_deps/zlib-src"},
                        {"ODD:NAME", "a;${b}=c "}}));
}

}  // namespace
}  // namespace assay::detail
