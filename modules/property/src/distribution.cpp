// The theme of a case, and its lengths and alternatives.
#include "distribution.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "weights.hpp"

namespace assay::detail {
namespace {

using Recipes = std::array<Recipe, 32>;
constexpr auto recipes_of = weighted<32, Recipe>;

constexpr Recipes unrelated_recipes = recipes_of({{Recipe::uniform, 6},
                                                  {Recipe::wide, 7},
                                                  {Recipe::small, 7},
                                                  {Recipe::tiny, 1},
                                                  {Recipe::edge, 2},
                                                  {Recipe::round, 9}});

/// In the order of Theme.
constexpr std::array<Recipes, 11> recipes_by_theme = {
    recipes_of({{Recipe::uniform, 4},
                {Recipe::wide, 5},
                {Recipe::small, 6},
                {Recipe::tiny, 2},
                {Recipe::edge, 2},
                {Recipe::round, 5},
                {Recipe::equal, 3},
                {Recipe::next, 2},
                {Recipe::related, 3}}),
    recipes_of({{Recipe::uniform, 32}}),
    recipes_of({{Recipe::wide, 32}}),
    recipes_of({{Recipe::small, 29}, {Recipe::equal, 2}, {Recipe::related, 1}}),
    recipes_of({{Recipe::tiny, 30}, {Recipe::small, 2}}),
    recipes_of({{Recipe::edge, 22}, {Recipe::tiny, 10}}),
    recipes_of({{Recipe::round, 28}, {Recipe::tiny, 2}, {Recipe::edge, 2}}),
    recipes_of({{Recipe::equal, 8}, {Recipe::next, 8}, {Recipe::related, 14}, {Recipe::small, 2}}),
    recipes_of({{Recipe::last, 32}}),
    recipes_of({{Recipe::drift, 32}}),
    recipes_of({{Recipe::corner, 32}})};

/// Seeds are consecutive, so each run has every theme in its share.
constexpr auto themes_by_seed = weighted<24, Theme>({{Theme::mixed, 5},
                                                     {Theme::plain, 2},
                                                     {Theme::wide, 2},
                                                     {Theme::small, 3},
                                                     {Theme::tiny, 1},
                                                     {Theme::edges, 1},
                                                     {Theme::round, 2},
                                                     {Theme::related, 4},
                                                     {Theme::same, 2},
                                                     {Theme::drifting, 2}});
constexpr std::uint64_t theme_stride = 7;
constexpr std::uint64_t all_enabled = ~std::uint64_t{0};

/// Where buffers, blocks and narrow counters end. One of each five sizes takes the next of these.
constexpr std::array<std::uint16_t, 20> notable_lengths = {
    4, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257};

constexpr auto repeats_by_theme = [] {
  std::array<Distribution::RepeatOdds, recipes_by_theme.size()> odds = {};
  const auto of = [&](Theme theme) -> auto& { return odds[static_cast<std::size_t>(theme)]; };
  odds.fill({.alone = 10, .in_list = 2});
  of(Theme::plain) = of(Theme::wide) = {.alone = 0, .in_list = 0};
  of(Theme::related) = {.alone = 36, .in_list = 6};
  of(Theme::same) = {.alone = 48, .in_list = 8};
  return odds;
}();

}  // namespace

void Distribution::start(std::uint64_t seed, std::uint64_t size, bool is_retry) {
  has_pairs_ = has_pairs_ || integers_.count + reals_.count > 1;
  rng_ = Rng(seed);
  size_ = std::min(size, max_size);
  traits_ = rng_.word();
  const std::uint64_t spare = rng_.word();
  quick_ = QuickRng(spare);
  if (size == 0) {
    round_turn_ = static_cast<std::uint32_t>(spare);
    seen_.reset();
  }

  theme_ = themes_by_seed[static_cast<std::size_t>((seed & 0xFFFFFFFFU) * theme_stride %
                                                   themes_by_seed.size())];
  if (has_pairs_ && size_ < 7 * 13 && size_ % 7 == 6) theme_ = Theme::corners;
  // What is assumed is most often that values differ.
  if (is_retry && trait(Trait::ignores_theme_on_retry).below<16>() < 5) theme_ = Theme::plain;

  repeats_ = repeats_by_theme[static_cast<std::size_t>(theme_)];
  enabled_ = either(trait(Trait::disables_alternatives).one_in<2>(), spare, all_enabled) |
             either(repeats_.alone == 0, all_enabled, 0);

  integers_.count = reals_.count = list_start_ = texts_ = 0;
  total_ = list_length_ = 0;
}

Recipe Distribution::next_recipe(bool has_earlier) {
  const std::size_t place = quick_.below<unrelated_recipes.size()>();
  const Recipe recipe = recipes_by_theme[static_cast<std::size_t>(theme_)][place];
  if (has_earlier) return recipe;
  return static_cast<Recipe>(either(recipe < Recipe::equal, static_cast<std::uint64_t>(recipe),
                                    static_cast<std::uint64_t>(unrelated_recipes[place])));
}

bool Distribution::is_unseen(std::uint64_t bits) {
  const std::size_t hash = Rng(bits).index(seen_.size());
  const bool was_seen = seen_[hash];
  seen_.set(hash);
  return !was_seen;
}

// One that is disabled gives way to the next that is not. Now and then it stays, so that a loop
// that waits for it still ends.
std::uint64_t Distribution::among_enabled(std::uint64_t enabled, std::uint64_t bound) {
  Roll roll = rng_.roll();
  const std::uint64_t picked = roll.up_to(bound);
  if (enabled == all_enabled) return picked;
  const auto first_of = [](std::uint64_t bits) {
    return static_cast<std::uint64_t>(std::countr_zero(bits | std::uint64_t{1} << 63U));
  };
  const std::uint64_t skipped = first_of(std::rotr(enabled, static_cast<int>(picked % 64)));
  const std::uint64_t next = either(skipped <= bound - picked, picked + skipped, first_of(enabled));
  return either(roll.one_in<32>(), picked, either(next <= bound, next, picked));
}

std::uint64_t Distribution::notable_length() {
  Roll roll = rng_.roll();
  if (size_ == max_size) {
    const auto any = static_cast<std::size_t>(roll.up_to(notable_lengths.size() - 1));
    return either(roll.one_in<8>(), notable_lengths[any], 0);
  }
  if (size_ % 5 != 4 || (list_length_ > 0 && roll.one_in<2>())) return 0;
  return notable_lengths[static_cast<std::size_t>(size_ / 5)];
}

void Distribution::avoid_equal_values() {
  if (theme_ == Theme::drifting || theme_ == Theme::plain) return;
  theme_ = trait(Trait::drifting_keys).one_in<2>() ? Theme::drifting : Theme::plain;
}

}  // namespace assay::detail
