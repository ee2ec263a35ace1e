// Which values are worth trying. Bugs gather at small numbers, at bounds and round numbers, and
// where values are equal, adjacent or otherwise related, and uniform draws reach none of those. A
// bug often needs several of these at once, so each case has a theme that favours one of them, and
// may turn some alternatives off. None of this is stored: it may change freely.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>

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
  drift,   ///< A little way on from the last, so that a list is sorted.
  mirror,  ///< So that a list reads backwards as it does forwards, or as the last one did.
};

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
  mirrored,
  corners,
};

class Distribution {
 public:
  static constexpr std::uint64_t max_size = 100;

  /// Starts a case. Values grow with `size`, up to `max_size`. `is_retry`: the last was discarded.
  void start(std::uint64_t seed, std::uint64_t size, bool is_retry = false);

  /// A position in `range`, from its lowest.
  std::uint64_t position(const Range& range);
  /// Draws for some of the next integers of a long list, which are cheaper in one go. Returns how
  /// many: none near the start of a case, where each is made in a recipe of its own.
  std::size_t fill_ahead(const Range& range, std::span<std::uint64_t> draws);
  std::uint64_t choice(DrawKind kind, std::uint64_t bound);
  double real(const RealRange& range);
  /// `draws` is the end of a tape: its slack may be written too.
  void fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws);

  std::uint64_t length(std::uint64_t most);
  /// For a list that lies in no other: a whole length that is worth trying for itself, or 0.
  std::uint64_t notable_length();
  /// The same for one that does.
  std::uint64_t row_length() const { return row_length_; }
  /// Told of each list, before its items.
  void note_list(std::uint64_t length, bool is_outermost, bool has_keys);
  /// Whether a value is to repeat an earlier one.
  bool wants_repetition(bool is_in_list) { return rng_.word() >> 58U < repetition_odds_[is_in_list ? 1 : 0]; }

  Rng& rng() { return rng_; }
  std::uint64_t size() const { return size_; }

 private:
  /// The latest values of a case.
  template <class T>
  struct History {
    std::array<T, 256> values = {};
    std::size_t count = 0;

    void add(T value) { values[count++ % values.size()] = value; }
    T at(std::size_t index) const { return values[index % values.size()]; }
    T last() const { return at(count - 1); }
    /// The first, the last, or any.
    T some(std::uint64_t roll) const {
      const std::uint64_t any = scale_to(roll, count - 1);
      const std::array<std::uint64_t, 8> places = {0,   count - 1, count - 1, any,
                                                   any, any,       any,       any};
      return at(static_cast<std::size_t>(places[roll >> 7U & 7U]));
    }
  };

  Recipe recipe_for(std::uint64_t roll, bool has_earlier) const;
  /// Whether the next number may be all the input.
  bool is_alone() const {
    return size_ < max_size && !has_pairs_ && integers_.count + reals_.count + list_length_ == 0;
  }
  /// In this run. It has been from now on.
  bool is_unseen(std::uint64_t bits);
  std::uint64_t among_enabled(std::uint64_t enabled, std::uint64_t bound);
  /// These two may give a value outside the range.
  template <Recipe recipe>
  std::uint64_t favoured_integer(const Range& range, std::uint64_t roll);
  double favoured_real(const RealRange& range, Recipe recipe, std::uint64_t roll);
  std::uint64_t round_integer(const Range& range, bool down, std::uint64_t roll);
  std::uint64_t mirrored_integer(const Range& range, std::uint64_t roll);
  std::uint64_t unseen_position(const Range& range);
  template <Recipe recipe>
  void make_positions(Range range, std::span<std::uint64_t> positions);
  void make_positions(Recipe recipe, const Range& range, std::span<std::uint64_t> positions);
  std::uint64_t related_integer(const Range& range, std::uint64_t roll) const;
  std::uint64_t corner_position(const Range& range) const;
  double wide_real(const RealRange& range, std::uint64_t roll);
  double round_real(const RealRange& range, std::uint64_t roll);

  void fill_characters(std::span<std::uint64_t> draws);
  void add_wide_characters(std::span<std::uint64_t> draws);
  void add_fragments(std::span<std::uint64_t> draws);
  void fill_with_parts(std::span<std::uint64_t> draws);
  void add_padding(std::span<std::uint64_t> draws);
  /// Repeats a few of what `one` gives.
  template <class One>
  void fill_with_few(std::span<std::uint64_t> draws, const One& one);

  Rng rng_;
  std::uint64_t size_ = 0;
  Theme theme_ = Theme::mixed;
  std::uint64_t style_ = 0;  ///< Random bits that hold for the whole case.
  // In some cases, numbers lean to one sign.
  std::uint64_t fixed_bits_ = 0;
  std::uint64_t lean_ = 0;
  std::uint64_t enabled_ = 0;                    ///< A bit for each alternative.
  std::array<std::uint64_t, 2> repetition_odds_ = {};  ///< In 64ths: outside a list, and in one.

  History<std::uint64_t> integers_;
  History<double> reals_;
  std::uint64_t total_ = 0;  ///< Of the integers.
  // Of the latest list that lies in no other.
  std::uint64_t list_length_ = 0;
  std::size_t list_start_ = 0;
  std::uint64_t earlier_length_ = 0;  ///< Of the one before that.
  std::uint64_t row_length_ = 0;      ///< Of the lists in it, where they are all to be alike.
  std::size_t texts_ = 0;
  Recipe real_recipe_ = {};

  // These go on from case to case.
  bool has_pairs_ = false;
  std::uint64_t round_turn_ = 0;
  std::bitset<2048> seen_;  ///< Hashes of the numbers, while each case has only one.
};

/// The bit of a roll that makes a number negative, or less than the one that it follows.
inline constexpr std::uint64_t downward = 32;

}  // namespace assay::detail
