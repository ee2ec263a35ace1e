#include "mutator.hpp"

#include <gmock/gmock.h>

#include <set>

#include "assay/base/text.hpp"
#include "assay/property/stateful.hpp"
#include "player.hpp"
#include "sampler.hpp"
#include "workbench.hpp"

namespace assay::detail {
namespace {

class Mutating : public testing::Test, public Workbench {
 protected:
  /// Makes a chain of changes, and gives each input to `check`. Returns how many inputs differed.
  template <class G, class Check>
  std::size_t walk(G generator, Check check) {
    Hints nothing;
    Mutator mutator(7, nothing, 100);
    Sample sample;
    std::set<std::string> seen;
    for (std::uint64_t step = 0; step < 600; ++step) {
      if (step % 50 == 0) sample = {};
      const Sample script = sample;
      const auto input = play(generator, script, step, sample);
      check(input);
      const std::string text = print(input);
      // What is saved gives the same input, and so does the sample that was taken of it.
      EXPECT_EQ(print(replay(generator, played_->copy())), text);
      Sample again;
      EXPECT_EQ(print(play(generator, sample, step + 1, again)), text);
      seen.insert(text);
      mutator.mutate(sample);
    }
    return seen.size();
  }

 private:
  template <class G>
  Generated<G> play(G& generator, const Sample& script, std::uint64_t seed, Sample& taken) {
    player_.start(script.view(), seed, 8);
    Sampler sampler(player_, taken);
    Choices c(sampler);
    return generator(c);
  }

  std::unique_ptr<Tape> played_ = std::make_unique<Tape>();
  Player player_{*played_, nullptr};
};

TEST_F(Mutating, KeepsEachValueInItsRange) {
  const auto generator = [](Choices& c) {
    const int most = c.integer(-5, 500);
    return std::tuple{most,
                      c.list(2, 6, [&](Choices& d) { return d.integer(-20, most); }),
                      c.real(0.25F, 3.0F),
                      c.string(5, "ab\u20AC"),
                      c.string(4),
                      c.bytes(3)};
  };
  const auto check = [](const auto& input) {
    using testing::AllOf, testing::Ge, testing::Le;
    const auto& [most, numbers, real, word, text, bytes] = input;
    EXPECT_THAT(numbers, AllOf(testing::SizeIs(AllOf(Ge(2), Le(6))),
                               testing::Each(AllOf(Ge(-20), Le(most)))));
    EXPECT_THAT(real, AllOf(Ge(0.25F), Le(3.0F)));
    EXPECT_EQ(replace_all(word, "\u20AC", "").find_first_not_of("ab"), std::string::npos);
    EXPECT_TRUE(is_utf8(text));
    EXPECT_LE(bytes.size(), 3U);
  };
  EXPECT_GT(walk(generator, check), 400U);
}

TEST_F(Mutating, KeepsAHistoryValid) {
  const auto generator = [](Choices& c) {
    const auto next = [](Choices& d, int size) {
      return size > 0 && d.boolean() ? -d.integer(1, size) : 1;
    };
    return commands(c, 30, 0, next, std::plus());
  };
  const auto check = [](const std::vector<int>& steps) {
    int size = 0;
    for (const int step : steps) EXPECT_GE(size += step, 0);
  };
  EXPECT_GT(walk(generator, check), 200U);
}

TEST_F(Mutating, TakesAnyShape) {
  using Nested = std::map<std::u16string, std::variant<double, std::vector<std::optional<char>>>>;
  EXPECT_GT(walk(any<Nested>, [](const Nested&) {}), 200U);
}

}  // namespace
}  // namespace assay::detail
