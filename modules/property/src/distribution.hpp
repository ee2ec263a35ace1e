// Which values are worth trying. Bugs gather at small numbers, at bounds and round numbers, and
// where values are equal, adjacent or otherwise related, and uniform draws reach none of those. A
// bug often needs several of these at once, so each case has a theme that favours one of them, and
// may turn some alternatives off. None of this is stored: it may change freely.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <span>
#include <utility>

#include "assay/property/draws.hpp"
#include "rng.hpp"

namespace assay::detail {

/// How one number is made. Those from `equal` on need an earlier one.
enum class Recipe : std::uint8_t {
  uniform,
  wide,  ///< Each order of magnitude is as likely.
  small,
  tiny,
  edge,
  round,
  corner,  ///< An edge by a plan, so that a few cases have every pair of edges.
  equal,
  next,
  related,
  last,
  drift,  ///< A little way on from the last, so that a list is sorted.
};

/// What `entry` gives for each recipe, which it takes as a template argument.
template <class Entry>
constexpr auto table_by_recipe(Entry entry) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{entry.template operator()<static_cast<Recipe>(index)>()...};
  }(std::make_index_sequence<static_cast<std::size_t>(Recipe::drift) + 1>());
}

/// Which recipes a case favours.
enum class Theme : std::uint8_t {
  mixed,
  plain,  ///< Nothing repeats but by chance.
  wide,
  small,
  tiny,
  edges,
  round,
  related,
  same,
  drifting,
  corners,
};

/// What a case decides once, beside its theme.
enum class Trait : std::uint8_t {
  drift_direction,
  ignores_theme_on_retry,
  disables_alternatives,
  odd_ones_out,
  drift_step,
  drift_stride,
  drifting_keys,
  separator,
};

/// The keys of a sorted container, which forgets the order that they were drawn in. So they are
/// drawn in rising order, in which it is cheapest to build.
struct RisingKeys {
  std::uint64_t position = 0;    ///< Of the last, in its range.
  std::uint64_t widest_gap = 0;  ///< Zero before the first.
};

class Distribution {
 public:
  static constexpr std::uint64_t max_size = 100;
  /// A longer set or map would drop most of the items that most themes make.
  static constexpr std::uint64_t most_themed_keys = 12;

  /// Starts a case. Values grow with `size`, up to `max_size`. `is_retry`: the last was discarded.
  void start(std::uint64_t seed, std::uint64_t size, bool is_retry = false);

  /// An integer is its bits modulo 2^64.
  std::uint64_t integer(const Range& range);
  /// Some of the next integers of a long list, all by one recipe, which is cheaper. Returns how
  /// many: none near the start of a case, where each has a recipe of its own.
  std::size_t fill_stretch(const Range& range, std::span<std::uint64_t> values);
  void fill_integers(const Range& range, std::span<std::uint64_t> values);
  /// The next of `count` keys.
  std::uint64_t rising_key(const Range& range, std::uint64_t count, RisingKeys& keys);
  std::uint64_t choice(DrawKind kind, std::uint64_t bound) {
    return among_enabled(std::rotr(enabled_, kind == DrawKind::pick ? 32 : 0), bound);
  }
  /// One that is just what its draws decode to.
  double real(const RealRange& range);
  /// `range` is unbounded.
  void fill_reals(const RealRange& range, std::span<double> values);
  /// Numbers or picks. `draws` is the end of a tape: its slack may be written too.
  void fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws);
  /// The same for characters. True if it has also written them to `text`, which needs the same
  /// slack. They are then ASCII.
  bool fill_characters(std::span<std::uint64_t> draws, char* text);

  std::uint64_t length(std::uint64_t most) {
    Roll roll = rng_.roll();
    const std::uint64_t if_short = std::min(most, either(roll.one_in<2>(), 4, 4 + most / 4));
    const std::uint64_t limit = either(roll.one_in<2>(), most, if_short);
    return either(roll.one_in<16>(), most, roll.up_to(limit));
  }
  /// For a list that lies in no other: a whole length that is worth trying for itself, or 0.
  std::uint64_t notable_length();
  /// Told of each list that lies in no other, before its items.
  void note_list(std::uint64_t length) {
    list_length_ = length;
    list_start_ = integers_.count;
  }
  /// Has the rest of the case make values that differ.
  void avoid_equal_values();
  /// Whether a value is to repeat an earlier one.
  bool wants_repetition(bool is_in_list) {
    return quick_.below<64>() < (is_in_list ? repeats_.in_list : repeats_.alone);
  }

  Rng& rng() { return rng_; }
  std::uint64_t size() const { return size_; }

  /// In 64ths.
  struct RepeatOdds {
    std::uint8_t alone;
    std::uint8_t in_list;
  };

 private:
  /// How many integers, and how many reals, of a case each have a recipe of their own.
  static constexpr std::size_t made_singly = 4;
  static constexpr std::size_t longest_stretch = 32;

  /// The latest values of a case.
  template <class T>
  struct History {
    std::array<T, 256> values = {};
    std::size_t count = 0;

    void add(T value) { values[count++ % values.size()] = value; }
    T at(std::size_t index) const { return values[index % values.size()]; }
    T last() const { return at(count - 1); }
    void copy_latest(std::span<T> to) const {
      std::size_t index = count - to.size();
      for (T& value : to) value = at(index++);
    }
    /// The first, the last, or any.
    T some(Roll& roll) const {
      const std::size_t way = roll.below<8>();
      return at(static_cast<std::size_t>(
          either(way >= 3, roll.up_to(count - 1), either(way > 0, count - 1, 0))));
    }
  };

  /// Four random bits that hold for the whole case.
  Roll trait(Trait which) const { return Roll(traits_ >> 4 * static_cast<unsigned>(which)); }
  bool drifts_down() const { return trait(Trait::drift_direction).one_in<2>(); }
  Recipe next_recipe(bool has_earlier);
  /// Whether the next number may be all the input.
  bool is_alone() const {
    return size_ < max_size && !has_pairs_ && integers_.count + reals_.count + list_length_ == 0;
  }
  /// In this run. It has been from now on.
  bool is_unseen(std::uint64_t bits);
  std::uint64_t among_enabled(std::uint64_t enabled, std::uint64_t bound);

  /// Adds the integer at `position` to the history, and returns it.
  std::uint64_t remember(const Range& range, std::uint64_t position);
  template <Recipe recipe>
  std::uint64_t make_integer(const Range& range);
  std::uint64_t make_integer(Recipe recipe, const Range& range);
  std::uint64_t unseen_integer(const Range& range);
  // These may give a value outside the range.
  template <Recipe recipe>
  std::uint64_t favoured_integer(const Range& range, Roll roll);
  std::uint64_t round_integer(const Range& range, bool down, Roll roll);
  std::uint64_t related_integer(const Range& range, Roll roll) const;
  std::uint64_t corner_position(const Range& range) const;
  double favoured_real(const RealRange& range, Recipe recipe, Roll roll);
  double wide_real(const RealRange& range, Roll roll);
  double remember_real(const RealRange& range, double value);
  double second_real(const RealRange& range, double value);

  void add_wide_characters(std::span<std::uint64_t> draws);
  void add_fragments(std::span<std::uint64_t> draws);
  void fill_with_parts(std::span<std::uint64_t> draws);
  void add_padding(std::span<std::uint64_t> draws, char* text);

  Rng rng_;
  QuickRng quick_;
  std::uint64_t size_ = 0;
  Theme theme_ = Theme::mixed;
  std::uint64_t traits_ = 0;
  std::uint64_t enabled_ = 0;  ///< A bit for each alternative.
  RepeatOdds repeats_ = {};

  History<std::uint64_t> integers_;
  History<double> reals_;
  std::uint64_t total_ = 0;  ///< Of the integers.
  // Of the latest list that lies in no other.
  std::uint64_t list_length_ = 0;
  std::size_t list_start_ = 0;

  std::size_t texts_ = 0;
  std::uint64_t text_style_ = 0;  ///< The random word that has decided it for the last text.
  Recipe real_recipe_ = {};

  // These go on from case to case.
  bool has_pairs_ = false;
  std::uint64_t round_turn_ = 0;
  std::bitset<2048> seen_;  ///< Hashes of the numbers, while each case has only one.
};

}  // namespace assay::detail
