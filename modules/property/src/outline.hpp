// The structure of a trace, found once for the passes that edit it: which draws belong to which
// value, and which values are the items of a list. All numbers here are places in `tokens`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "trace.hpp"

namespace assay::detail {

/// Tokens that can be moved or removed together: they close every span that they open.
struct Part {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool holds(std::size_t at) const { return at >= begin && at < end; }
};

struct Outline {
  struct Span : Part {
    Label label = 0;  ///< With its kind mixed in.
    SpanKind kind = SpanKind::value;
    std::vector<Part> children;  ///< Its own draws, and the spans directly inside it.
  };

  struct List {
    Label label = 0;
    /// The draw that says how many items there are: its own, or one that the generator made first.
    std::optional<std::size_t> count;
    std::vector<Part> items;
    std::size_t end = 0;  ///< Where a further item would go.

    Part part(std::size_t first, std::size_t length) const {
      return {items[first].begin, items[first + length - 1].end};
    }
    /// It must have an item.
    Part whole() const { return part(0, items.size()); }
  };

  explicit Outline(Trace trace);

  /// Whether one generator could have made both: a draw of one range, or a span of one label.
  bool alike(std::size_t first, std::size_t second) const;
  bool equal(const Part& first, const Part& second) const;
  std::span<const TraceToken> tokens_of(const Part& part) const {
    return {tokens.data() + part.begin, part.size()};
  }
  bool is_zero(const Part& part) const;
  std::span<const std::size_t> draws_of(const Part& part) const;
  std::vector<std::uint64_t> values_of(const Part& part) const;
  /// The draws that come after the token `at`.
  std::span<const std::size_t> draws_after(std::size_t at) const {
    return draws_of({at + 1, tokens.size()});
  }
  /// The innermost span around a token.
  const Span& span_around(std::size_t at) const;
  /// How many items the list could lose.
  std::size_t spare(const List& list) const;
  /// What the cost of an attempt grows with.
  std::size_t size() const { return std::max(draws.size(), spans.size()); }

  Trace tokens;
  std::vector<std::size_t> draws;
  std::vector<Span> spans;  ///< Outermost first. The first is the whole case.
  std::vector<List> lists;

 private:
  void find_list(const Span& span);
  void find_counted_loops(const Span& span);
  void find_fixed_loops(const Span& span);
  std::optional<std::size_t> earlier_count(std::size_t before, std::size_t count) const;
};

using Span = Outline::Span;
using List = Outline::List;

/// Lower for fewer draws, then for smaller ones from the left. A character beyond ASCII counts as
/// one more draw than it has bytes, so that it stays only where plain letters will not do.
std::pair<std::size_t, std::vector<std::uint64_t>> complexity(std::span<const TraceToken> tokens);

inline bool is_wide_character(const TraceToken& token) {
  return token.is_draw() && token.kind == DrawKind::character && token.value >= 0x80;
}

/// Whether the draw could decide what is drawn after it.
inline bool could_steer(const TraceToken& token) {
  return token.is_draw() && token.range.bound < steering_bound && token.kind != DrawKind::sign &&
         token.kind != DrawKind::length;
}

/// The integer that a token stands for, modulo 2^64.
inline std::uint64_t number_of(const TraceToken& token) { return token.range.decode(token.value); }

/// Where an integer lies from the simplest of its range.
struct Offset {
  explicit Offset(const TraceToken& token);
  /// What to add, modulo 2^64, to go `steps` of the way there.
  std::uint64_t back(std::uint64_t steps) const { return negative ? steps : 0 - steps; }

  bool negative;
  std::uint64_t distance;
};

}  // namespace assay::detail
