// The theme of a case, and distribution in its lengths and alternatives.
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
constexpr std::array<Recipes, 12> recipes_by_theme = {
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
    recipes_of({{Recipe::mirror, 32}}),
    recipes_of({{Recipe::corner, 32}})};

/// Seeds are consecutive, so each run has every theme in its share.
constexpr auto themes_by_seed = weighted<24, Theme>({{Theme::mixed, 5},
                                                   {Theme::plain, 2},
                                                   {Theme::wide, 2},
                                                   {Theme::small, 2},
                                                   {Theme::tiny, 1},
                                                   {Theme::edges, 1},
                                                   {Theme::round, 2},
                                                   {Theme::related, 3},
                                                   {Theme::same, 2},
                                                   {Theme::drifting, 2},
                                                   {Theme::mirrored, 2}});
constexpr std::uint64_t theme_stride = 7;

/// Where buffers, blocks and narrow counters end. One of each five sizes takes the next of these.
constexpr std::array<std::uint16_t, 20> notable_lengths = {
    4, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257};

}  // namespace

void Distribution::start(std::uint64_t seed, std::uint64_t size, bool is_retry) {
  has_pairs_ = has_pairs_ || integers_.count + reals_.count > 1;
  rng_ = Rng(seed);
  size_ = std::min(size, max_size);
  style_ = rng_.word();
  if (size == 0) {
    round_turn_ = style_ >> 40U;
    seen_.reset();
  }

  theme_ = themes_by_seed[static_cast<std::size_t>((seed & 0xFFFFFFFFU) * theme_stride %
                                                 themes_by_seed.size())];
  if (has_pairs_ && size_ < 7 * 13 && size_ % 7 == 6) theme_ = Theme::corners;
  // What is assumed is most often that values differ.
  if (is_retry && style_ % 3 == 0) theme_ = Theme::plain;

  const bool leans = theme_ == Theme::drifting || (style_ >> 16U) % 4 == 0;
  fixed_bits_ = leans ? downward : 0;
  lean_ = style_ >> 20U & fixed_bits_;
  const bool is_unrelated = theme_ == Theme::plain || theme_ == Theme::wide;
  enabled_ = style_ >> 63U != 0 && !is_unrelated ? rng_.word() : ~std::uint64_t{0};
  repetition_odds_ = {10, 2};
  if (is_unrelated) repetition_odds_ = {0, 0};
  if (theme_ == Theme::related) repetition_odds_ = {36, 6};
  if (theme_ == Theme::same) repetition_odds_ = {48, 8};

  integers_.count = reals_.count = list_start_ = texts_ = 0;
  total_ = list_length_ = earlier_length_ = row_length_ = 0;
}

Recipe Distribution::recipe_for(std::uint64_t roll, bool has_earlier) const {
  const auto place = static_cast<std::size_t>(roll % unrelated_recipes.size());
  const Recipe recipe = recipes_by_theme[static_cast<std::size_t>(theme_)][place];
  return has_earlier || recipe < Recipe::equal ? recipe : unrelated_recipes[place];
}

bool Distribution::is_unseen(std::uint64_t bits) {
  const std::size_t hash = Rng(bits).index(seen_.size());
  const bool was_seen = seen_[hash];
  seen_.set(hash);
  return !was_seen;
}

std::uint64_t Distribution::among_enabled(std::uint64_t enabled, std::uint64_t bound) {
  // It gives up after a few tries, so that a loop that waits for one alternative still ends.
  std::uint64_t picked = rng_.up_to(bound);
  for (int tries = 0; tries < 5 && (enabled >> picked % 64 & 1U) == 0; ++tries) {
    picked = rng_.up_to(bound);
  }
  return picked;
}

std::uint64_t Distribution::choice(DrawKind kind, std::uint64_t bound) {
  return among_enabled(std::rotr(enabled_, kind == DrawKind::pick ? 32 : 0), bound);
}

std::uint64_t Distribution::length(std::uint64_t most) {
  const std::uint64_t roll = rng_.word();
  if (roll % 16 == 0) return most;
  const std::array<std::uint64_t, 4> limits = {most, most, std::min(most, 4 + most / 4),
                                               std::min<std::uint64_t>(most, 4)};
  return scale_to(roll, limits[roll >> 5U & 3U]);
}

std::uint64_t Distribution::notable_length() {
  const std::uint64_t roll = rng_.word();
  if (list_length_ > 0 && theme_ == Theme::mirrored && (style_ & 512U) != 0) return list_length_;
  if (list_length_ > 0 && roll % 8 < (theme_ == Theme::related || theme_ == Theme::same ? 5U : 1U)) {
    return list_length_ + (roll % 64 < 48 ? 0 : (roll >> 6U & 2U) - 1);
  }
  if (integers_.count > 0 && roll % 8 == 7 && integers_.last() <= size_) return integers_.last();
  if (size_ == max_size) return (roll >> 8U) % 8 == 0 ? rng_.among(notable_lengths) : 0;
  if (size_ % 5 != 4 || (list_length_ > 0 && (roll & 256U) != 0)) return 0;
  return notable_lengths[static_cast<std::size_t>(size_ / 5)];
}

void Distribution::note_list(std::uint64_t length, bool is_outermost, bool has_keys) {
  // A set would drop most of what the other themes make.
  if (has_keys && length > 12 && theme_ != Theme::drifting && theme_ != Theme::plain) {
    theme_ = (style_ & 2048U) != 0 ? Theme::plain : Theme::drifting;
    fixed_bits_ = theme_ == Theme::drifting ? downward : 0;
  }
  if (!is_outermost) return;
  earlier_length_ = std::exchange(list_length_, length);
  // A table has rows of one length, and is often square.
  if (theme_ == Theme::same || theme_ == Theme::drifting) {
    row_length_ = length <= 24 && (style_ & 1024U) != 0 ? length : (style_ >> 32U) % 12;
  }
  list_start_ = integers_.count;
}

}  // namespace assay::detail
