// What the 100 cases of an ordinary run are sure to have among them.
#include <climits>
#include <numeric>
#include <set>

#include "engine.hpp"
#include "workbench.hpp"

namespace engine_tests {
namespace {

class Finding : public testing::Test, public assay::detail::Workbench {
 protected:
  /// Of 20 runs, those in which some case is `wanted`.
  template <class G, class Wanted>
  int runs_with(G generator, Wanted wanted) {
    int runs = 0;
    for (std::uint64_t run = 0; run < 20; ++run) {
      bool is_found = false;
      for (std::uint64_t size = 0; size < 100; ++size) {
        is_found = wanted(generate(generator, 1009 * run + size, size)) || is_found;
      }
      runs += is_found ? 1 : 0;
    }
    return runs;
  }
};

TEST_F(Finding, EveryPairOfEdges) {
  using Three = std::tuple<int, int, int>;
  for (const int first : {INT_MIN, INT_MAX, 0, -1}) {
    for (const int second : {INT_MIN, INT_MAX, 0, -1}) {
      const auto has_pair = [&](Three three) {
        return get<0>(three) == first && get<2>(three) == second;
      };
      EXPECT_EQ(runs_with(assay::any<Three>, has_pair), 20) << first << ' ' << second;
    }
  }
}

TEST_F(Finding, LengthsAtPowersOfTwo) {
  for (const std::size_t length : {15U, 16U, 64U, 129U, 256U}) {
    EXPECT_EQ(runs_with(assay::any<std::vector<bool>>,
                        [&](const auto& xs) { return xs.size() == length; }),
              20);
  }
}

TEST_F(Finding, EachMagnitudeOfARangeOfReals) {
  const auto vast = [](Choices& c) { return c.real(0, 1e100); };
  EXPECT_EQ(runs_with(vast, [](double x) { return x > 1e20 && x < 1e90; }), 20);
  EXPECT_EQ(runs_with(vast, [](double x) { return x > 1e99 && x < 1e100; }), 20);
}

TEST_F(Finding, EqualRealsWhoseMeanIsNotTheirValue) {
  const auto reals = [](Choices& c) {
    return c.list(1, 50, [](Choices& d) { return d.real(0, 1000); });
  };
  const auto strays = [](const std::vector<double>& xs) {
    const double mean = std::accumulate(xs.begin(), xs.end(), 0.0) / static_cast<double>(xs.size());
    return mean < std::ranges::min(xs) || mean > std::ranges::max(xs);
  };
  EXPECT_GE(runs_with(reals, strays), 19);
}

TEST_F(Finding, RelatedValues) {
  using Ints = std::vector<int>;
  const auto cancel = [](std::pair<int, int> two) {
    return two.first > 100 && two.second == -two.first;
  };
  const auto is_size = [](const std::pair<Ints, int>& two) {
    return two.second > 4 && std::ssize(two.first) == two.second;
  };
  EXPECT_GE(runs_with(assay::any<std::pair<int, int>>, cancel), 8);
  EXPECT_GE(runs_with(assay::any<std::pair<Ints, int>>, is_size), 16);
}

TEST_F(Engine, AssumingThatManyRealsDifferDoesNotGiveUp) {
  const Outcome outcome = run(PROPERTY((Choices & c), {
    const auto xs = c.list(25, 25, [](Choices& d) { return d.real(0, 1); });
    c.assume(std::set(xs.begin(), xs.end()).size() == xs.size());
  }));
  EXPECT_EQ(outcome.status, Status::passed);
  EXPECT_LT(outcome.property.value().discarded, 500);
}

TEST_F(Engine, MaximizeLeadsToANumberThatChanceMisses) {
  const auto wide = [](Choices& c) { return c.integer(0, 1'000'000'000); };
  for (const bool steers : {false, true}) {
    name_ = steers ? "With.Score" : "No.Score";
    const Outcome outcome = run(PROPERTY((int n),
                                         {
                                           if (steers) assay::maximize(-std::abs(n - 618'033'988));
                                           EXPECT_NE(n, 618'033'988);
                                         },
                                         .generator = wide, .shrinks = 0));
    EXPECT_EQ(outcome.status, steers ? Status::failed : Status::passed);
  }
}

TEST_F(Engine, MaximizeLengthensAHistoryAndTheFailureStillShrinks) {
  const Outcome outcome =
      run(PROPERTY((const std::vector<std::optional<bool>>& steps),
                   {
                     int depth = 0;
                     for (const auto& step : steps) {
                       depth = step.value_or(false) ? depth + 1 : std::max(depth - 1, 0);
                       assay::maximize(depth);
                     }
                     EXPECT_LT(depth, 300);
                   },
                   .cases = 1000, .shrinks = 300));
  EXPECT_EQ(outcome.status, Status::failed);
  EXPECT_GT(outcome.property.value().shrinks, 0);
}

TEST(Maximize, DoesNothingOutsideAProperty) {
  assay::maximize(1U);
  EXPECT_FALSE(HasFailure());
}

}  // namespace
}  // namespace engine_tests
