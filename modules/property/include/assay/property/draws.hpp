// Where a case's randomness comes from. Every value is decoded from draws, which are numbers from 0
// to a bound with 0 the simplest, so a case can be saved, replayed and shrunk without knowing its
// types. The decoding is a stored format: docs/formats/regressions.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "assay/base/compiler.hpp"

namespace assay::detail {

/// The limit of a container for which none was named.
inline constexpr std::size_t any_length = ~std::size_t{0};

/// What a draw is for. It guides generation and shrinking, and is never stored.
enum class DrawKind : std::uint8_t { number, pick, alternative, length, character, real, sign };

/// Modulo 2^64, and with no branch, since `minus` is often random.
inline std::uint64_t negated_if(bool minus, std::uint64_t value) {
  const std::uint64_t mask = 0 - static_cast<std::uint64_t>(minus);
  return (value ^ mask) - mask;
}

/// A range of integers, as their bits modulo 2^64. Draws count outwards from `origin`: 0, 1, -1, 2.
struct Range {
  std::uint64_t bound;   ///< The highest less the lowest.
  std::uint64_t below;   ///< How many lie below `origin`.
  std::uint64_t origin;  ///< The one nearest zero.

  bool operator==(const Range&) const = default;
  std::uint64_t above() const { return bound - below; }

  std::uint64_t decode(std::uint64_t draw) const {
    const std::uint64_t both = below < above() ? below : above();
    if (draw > 2 * both) return origin + negated_if(below > above(), draw - both);
    return origin + negated_if(draw % 2 == 0, draw / 2 + draw % 2);
  }
};

struct RealRange {
  double low = 0;
  double high = 0;
  bool single = false;     ///< Only what a float can hold.
  bool unbounded = false;  ///< Also NaN and the infinities.
};

struct RealDraws {
  std::uint64_t magnitude = 0;
  bool negative = false;
};

/// A span is the run of draws that made one value.
enum class SpanKind : std::uint8_t { value, alternatives, list, item };

/// Equal for spans that one generator made, within a process and those forked from it.
using Label = std::uint64_t;

template <class... Key>
inline char label_anchor = 0;

template <class... Key>
Label label_for() {
  return reinterpret_cast<std::uintptr_t>(&label_anchor<Key...>);
}

template <class G>
Label label_of(const G& generator) {
  if constexpr (std::is_function_v<G>) {
    return reinterpret_cast<std::uintptr_t>(&generator);
  } else if constexpr (std::is_pointer_v<G>) {
    return reinterpret_cast<std::uintptr_t>(generator);
  } else {
    return label_for<G>();
  }
}

/// Each member records its draws before it returns them. Not for use from several threads at once.
class Draws {
 public:
  /// The draws of one kind that were made in one go. Past `size` they are zeros.
  struct Run {
    const std::uint64_t* draws = nullptr;
    std::size_t size = 0;
  };

  virtual ~Draws() = default;

  virtual std::uint64_t number(const Range& range) = 0;
  /// As `number`, for the key of an item of the open list, which is a sorted container.
  virtual std::uint64_t sorted_key(const Range& range) { return number(range); }
  /// A `pick` among equals, or an `alternative`, of which only the first is sure to end recursion.
  virtual std::uint64_t choice(DrawKind kind, std::uint64_t bound) = 0;
  /// An alternative among `count`, at least two. Only a random case heeds the `weights`.
  virtual std::uint64_t weighted(const double* /*weights*/, std::size_t count) {
    return choice(DrawKind::alternative, count - 1);
  }
  /// How many more than `least` items the open list has. A `room` of 0 draws nothing. One
  /// that the user `named` is worth approaching.
  virtual std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) = 0;
  virtual RealDraws real(const RealRange& range) = 0;
  /// What `real` decodes to.
  virtual double real_value(const RealRange& range);
  /// These two may draw up to `most` items of the open list in one go, each as `number` or
  /// `real_value` would. They write the values, and return how many. The reals are unbounded.
  virtual std::size_t numbers(const Range& /*range*/, std::uint64_t* /*values*/,
                              std::size_t /*most*/) {
    return 0;
  }
  virtual std::size_t reals(const RealRange& /*range*/, double* /*values*/, std::size_t /*most*/) {
    return 0;
  }
  /// `count` items of the open list, each one character, pick or number.
  virtual Run run(DrawKind kind, std::uint64_t bound, std::size_t count) = 0;
  /// A whole list of characters, with its span, as UTF-8.
  virtual std::string text(std::size_t least, std::size_t most);

  virtual void open(SpanKind kind, Label label) = 0;
  virtual void close() = 0;
  /// Adds to what a failure shows.
  virtual void show(std::string_view text) = 0;
  void show_at(std::string_view text, Position at) {
    place = at;
    show(text);
    place = {};
  }
  /// Told when the body has its parameters, and when it has ended, if `watches_body`.
  virtual void mark_body(bool /*begins*/) {}

  Position place;  ///< During a `show`: where the body drew the value.
  /// During a `run` of picks: the characters that they stand for.
  std::string_view alphabet;
  bool has_keys = false;  ///< Set for the next `length`, if equal items would be dropped.
  bool watches_body = false;
  bool marks_items = false;  ///< Whether the items of lists need spans.
  bool showing = false;      ///< Whether values are wanted as text.
  bool discarded = false;
  int depth = 0;  ///< How many spans are open, items aside.
};

/// Keeps a span open while it lives.
class OpenSpan {
 public:
  OpenSpan(Draws& draws, SpanKind kind, Label label) : draws_(draws) {
    draws.open(kind, label);
    ++draws.depth;
  }
  ~OpenSpan() {
    --draws_.depth;
    draws_.close();
  }
  OpenSpan(const OpenSpan&) = delete;
  OpenSpan& operator=(const OpenSpan&) = delete;

 private:
  Draws& draws_;
};

/// As OpenSpan, for one item of a list.
class OpenItem {
 public:
  explicit OpenItem(Draws& draws) : draws_(draws) {
    if (draws.marks_items) draws.open(SpanKind::item, 0);
  }
  ~OpenItem() {
    if (draws_.marks_items) draws_.close();
  }
  OpenItem(const OpenItem&) = delete;
  OpenItem& operator=(const OpenItem&) = delete;

 private:
  Draws& draws_;
};

/// The length of the open list. A `most` below `least` gives `least`.
std::size_t draw_length(Draws& draws, std::size_t least, std::size_t most);
double draw_real(Draws& draws, const RealRange& range);
std::string draw_string(Draws& draws, std::size_t least, std::size_t most,
                        std::string_view alphabet);
std::string draw_matching(Draws& draws, std::string_view pattern);
std::string draw_path(Draws& draws);
/// The position of one of `count` weights.
std::size_t draw_weighted(Draws& draws, const double* weights, std::size_t count);
/// One code point, never a surrogate.
char32_t draw_character(Draws& draws);

/// Leaves the case, which does not count.
[[noreturn]] void discard(Draws& draws);
/// Leaves the case, and fails the property with `message`: a generator was asked the impossible.
[[noreturn]] void refuse(const std::string& message);
/// The same, for a type that must always contain itself.
[[noreturn]] void refuse_endless(std::string_view spelling);

}  // namespace assay::detail
