// A case as the shrinker sees it: its draws, each with what it was for, between the brackets of
// their spans. A replay writes one, and an edited one is the script of the next replay.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "assay/property/draws.hpp"

namespace assay::detail {

/// Draws with a lower bound than this may be what a generator branches on.
inline constexpr std::uint64_t steering_bound = 16;

struct TraceToken {
  enum class Role : std::uint8_t { draw, open, close, removed };

  std::uint64_t value;  ///< The draw, or the label of the span that it opens.
  Range range;          ///< A length's origin is the least that its list may have.
  Role role;
  DrawKind kind;
  SpanKind span;
  /// In a script: a steering draw of another kind or bound gets zero, and leaves this one to the
  /// next.
  bool reserved;

  bool is_draw() const { return role == Role::draw; }
};

using Trace = std::vector<TraceToken>;

/// A script with no spans.
Trace script_of(const std::vector<std::uint64_t>& draws);
std::vector<std::uint64_t> draws_in(const Trace& trace);

/// What a replay leaves besides its tape. It holds no pointer, as a Tape.
struct ReplayLog {
  static constexpr std::size_t capacity = std::size_t{1} << 22U;
  static constexpr std::size_t text_capacity = std::size_t{1} << 24U;

  std::size_t size;
  std::size_t text_size;
  std::array<TraceToken, capacity> tokens;
  std::array<char, text_capacity> text;  ///< Each value shown and its place, each ended by a zero.

  bool is_full() const { return size == capacity; }
  /// With the spans closed that a crash left open.
  Trace trace() const;
  std::vector<std::string> shown() const { return every_other(0); }
  /// For each of those, "file:line" or nothing.
  std::vector<std::string> places() const { return every_other(1); }

 private:
  std::vector<std::string> every_other(std::size_t first) const;
};

}  // namespace assay::detail
