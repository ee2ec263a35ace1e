// The mood of a case, and taste in its lengths and alternatives.
#include "taste.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "weights.hpp"

namespace assay::detail {
namespace {

using Manners = std::array<Manner, 32>;
constexpr auto manners_of = weighted<32, Manner>;

constexpr Manners unrelated_manners = manners_of({{Manner::uniform, 6},
                                                  {Manner::wide, 7},
                                                  {Manner::small, 7},
                                                  {Manner::tiny, 1},
                                                  {Manner::edge, 2},
                                                  {Manner::round, 9}});

/// In the order of Mood.
constexpr std::array<Manners, 12> manners_by_mood = {
    manners_of({{Manner::uniform, 4},
                {Manner::wide, 5},
                {Manner::small, 6},
                {Manner::tiny, 2},
                {Manner::edge, 2},
                {Manner::round, 5},
                {Manner::equal, 3},
                {Manner::next, 2},
                {Manner::related, 3}}),
    manners_of({{Manner::uniform, 32}}),
    manners_of({{Manner::wide, 32}}),
    manners_of({{Manner::small, 29}, {Manner::equal, 2}, {Manner::related, 1}}),
    manners_of({{Manner::tiny, 30}, {Manner::small, 2}}),
    manners_of({{Manner::edge, 22}, {Manner::tiny, 10}}),
    manners_of({{Manner::round, 28}, {Manner::tiny, 2}, {Manner::edge, 2}}),
    manners_of({{Manner::equal, 8}, {Manner::next, 8}, {Manner::related, 14}, {Manner::small, 2}}),
    manners_of({{Manner::last, 32}}),
    manners_of({{Manner::drift, 32}}),
    manners_of({{Manner::mirror, 32}}),
    manners_of({{Manner::corner, 32}})};

/// Seeds are consecutive, so each run has every mood in its share.
constexpr auto moods_by_seed = weighted<24, Mood>({{Mood::mixed, 5},
                                                   {Mood::plain, 2},
                                                   {Mood::wide, 2},
                                                   {Mood::small, 2},
                                                   {Mood::tiny, 1},
                                                   {Mood::edges, 1},
                                                   {Mood::round, 2},
                                                   {Mood::related, 3},
                                                   {Mood::same, 2},
                                                   {Mood::drifting, 2},
                                                   {Mood::mirrored, 2}});
constexpr std::uint64_t mood_stride = 7;

/// Where buffers, blocks and narrow counters end. One of each five sizes takes the next of these.
constexpr std::array<std::uint16_t, 20> notable_lengths = {
    4, 8, 9, 10, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129, 255, 256, 257};

}  // namespace

void Taste::start(std::uint64_t seed, std::uint64_t size, bool is_retry) {
  has_pairs_ = has_pairs_ || integers_.count + reals_.count > 1;
  dice_ = Dice(seed);
  size_ = std::min(size, max_size);
  style_ = dice_.word();
  if (size == 0) {
    round_turn_ = style_ >> 40U;
    seen_.reset();
  }

  mood_ = moods_by_seed[static_cast<std::size_t>((seed & 0xFFFFFFFFU) * mood_stride %
                                                 moods_by_seed.size())];
  if (has_pairs_ && size_ < 7 * 13 && size_ % 7 == 6) mood_ = Mood::corners;
  // What is assumed is most often that values differ.
  if (is_retry && style_ % 3 == 0) mood_ = Mood::plain;

  const bool leans = mood_ == Mood::drifting || (style_ >> 16U) % 4 == 0;
  fixed_bits_ = leans ? downward : 0;
  lean_ = style_ >> 20U & fixed_bits_;
  const bool is_unrelated = mood_ == Mood::plain || mood_ == Mood::wide;
  enabled_ = style_ >> 63U != 0 && !is_unrelated ? dice_.word() : ~std::uint64_t{0};
  echo_odds_ = {10, 2};
  if (is_unrelated) echo_odds_ = {0, 0};
  if (mood_ == Mood::related) echo_odds_ = {36, 6};
  if (mood_ == Mood::same) echo_odds_ = {48, 8};

  integers_.count = reals_.count = list_start_ = texts_ = 0;
  total_ = list_length_ = earlier_length_ = row_length_ = 0;
}

Manner Taste::manner_for(std::uint64_t roll, bool has_earlier) const {
  const auto place = static_cast<std::size_t>(roll % unrelated_manners.size());
  const Manner manner = manners_by_mood[static_cast<std::size_t>(mood_)][place];
  return has_earlier || manner < Manner::equal ? manner : unrelated_manners[place];
}

bool Taste::is_unseen(std::uint64_t bits) {
  const std::size_t hash = Dice(bits).index(seen_.size());
  const bool was_seen = seen_[hash];
  seen_.set(hash);
  return !was_seen;
}

std::uint64_t Taste::among_enabled(std::uint64_t enabled, std::uint64_t bound) {
  // It gives up after a few tries, so that a loop that waits for one alternative still ends.
  std::uint64_t picked = dice_.up_to(bound);
  for (int tries = 0; tries < 5 && (enabled >> picked % 64 & 1U) == 0; ++tries) {
    picked = dice_.up_to(bound);
  }
  return picked;
}

std::uint64_t Taste::choice(DrawKind kind, std::uint64_t bound) {
  return among_enabled(std::rotr(enabled_, kind == DrawKind::pick ? 32 : 0), bound);
}

std::uint64_t Taste::length(std::uint64_t most) {
  const std::uint64_t roll = dice_.word();
  if (roll % 16 == 0) return most;
  const std::array<std::uint64_t, 4> limits = {most, most, std::min(most, 4 + most / 4),
                                               std::min<std::uint64_t>(most, 4)};
  return scale_to(roll, limits[roll >> 5U & 3U]);
}

std::uint64_t Taste::notable_length() {
  const std::uint64_t roll = dice_.word();
  if (list_length_ > 0 && mood_ == Mood::mirrored && (style_ & 512U) != 0) return list_length_;
  if (list_length_ > 0 && roll % 8 < (mood_ == Mood::related || mood_ == Mood::same ? 5U : 1U)) {
    return list_length_ + (roll % 64 < 48 ? 0 : (roll >> 6U & 2U) - 1);
  }
  if (integers_.count > 0 && roll % 8 == 7 && integers_.last() <= size_) return integers_.last();
  if (size_ == max_size) return (roll >> 8U) % 8 == 0 ? dice_.among(notable_lengths) : 0;
  if (size_ % 5 != 4 || (list_length_ > 0 && (roll & 256U) != 0)) return 0;
  return notable_lengths[static_cast<std::size_t>(size_ / 5)];
}

void Taste::note_list(std::uint64_t length, bool is_outermost, bool has_keys) {
  // A set would drop most of what the other moods make.
  if (has_keys && length > 12 && mood_ != Mood::drifting && mood_ != Mood::plain) {
    mood_ = (style_ & 2048U) != 0 ? Mood::plain : Mood::drifting;
    fixed_bits_ = mood_ == Mood::drifting ? downward : 0;
  }
  if (!is_outermost) return;
  earlier_length_ = std::exchange(list_length_, length);
  // A table has rows of one length, and is often square.
  if (mood_ == Mood::same || mood_ == Mood::drifting) {
    row_length_ = length <= 24 && (style_ & 1024U) != 0 ? length : (style_ >> 32U) % 12;
  }
  list_start_ = integers_.count;
}

}  // namespace assay::detail
