#include "random_draws.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "assay/base/compiler.hpp"
#include "characters.hpp"
#include "codes.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t edge_sizes = 4;
/// An edge ends after this many draws, so that a loop that waits for another value ends too.
constexpr std::size_t edge_draws = 2'048;
constexpr std::size_t draws_between_checks = 64;

}  // namespace

void RandomDraws::start(std::uint64_t seed, std::uint64_t size) {
  tape_.size = 0;
  // A property that assumes long inputs would otherwise discard at one size for ever.
  discards_in_a_row_ = discarded ? discards_in_a_row_ + 1 : 0;
  distribution_.start(seed, size + discards_in_a_row_, discarded);
  edge_ = size < edge_sizes ? static_cast<Edge>(seed % 4) : Edge::none;
  plain_until_ = edge_ == Edge::none && watcher_ == nullptr ? draws_between_checks : 0;
  overdrawn_ = false;
  deepest_stack_ = ~std::uintptr_t{0};
  stack_records_ = 0;
  open_ = spans_.data();
  closed_count_ = 0;
  recursion_ = {};
  repetition_ = {};
  ahead_.range = {};
  ahead_.next = ahead_.size = 0;
  discarded = false;
}

std::uint64_t RandomDraws::record(std::uint64_t draw) {
  if (tape_.full()) return 0;
  keep(draw);
  if (watcher_ != nullptr) watcher_->record_draw(draw);
  return draw;
}

// A generator that calls itself directly opens no span, and would overflow the stack long before it
// filled the tape. Only recursion keeps drawing from ever deeper in the stack.
void RandomDraws::watch_stack() {
  const auto here = reinterpret_cast<std::uintptr_t>(ASSAY_DETAIL_FRAME);
  if (recursion_.root != nullptr || here + 256 > deepest_stack_) return;
  deepest_stack_ = here;
  if (++stack_records_ > 12) overdrawn_ = true;
}

bool RandomDraws::is_overruled(std::uint64_t bound, std::uint64_t& decided) {
  decided = 0;
  if (plain_until_ > 0 || tape_.size % draws_between_checks == 0) watch_stack();
  plain_until_ = 0;
  if (overdrawn_ || recursion_.runaway || tape_.full()) return true;
  if (repetition_.next < repetition_.end) {
    decided = std::min(tape_.draws[repetition_.next], bound);
    return repetition_.next++ != repetition_.changed;
  }
  if (tape_.size >= edge_draws) edge_ = Edge::none;
  if (edge_ == Edge::none && watcher_ == nullptr) {
    plain_until_ = std::min(tape_.size + draws_between_checks, Tape::capacity);
  }
  return false;
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_number(const Range& range) {
  const bool is_in_many = open_->copies >= 8 || recursion_.root != nullptr;
  return is_in_many ? number_among_many(range)
                    : encode_integer(range, distribution_.integer(range));
}

std::uint64_t RandomDraws::number_among_many(const Range& range) {
  const bool is_same = range == ahead_.range;
  if (ahead_.next == ahead_.size) {
    ahead_.range = range;
    ahead_.next = 0;
    ahead_.size = is_same ? distribution_.fill_stretch(range, ahead_.draws) : 0;
    const Range own = range;  // Stores to the draws could alias a reference.
    for (std::uint64_t& made : std::span(ahead_.draws).first(ahead_.size)) {
      made = encode_integer(own, made);
    }
  }
  if (is_same && ahead_.next < ahead_.size) return ahead_.draws[ahead_.next++];
  return encode_integer(range, distribution_.integer(range));
}

std::uint64_t RandomDraws::any_number(const Range& range) {
  const auto fresh = [&] { return fresh_number(range); };
  return draw(range.bound, fresh, [&] {
    if (edge_ == Edge::zero) return range.origin == 0 ? 0 : fresh();
    return encode_position(range, edge_ == Edge::low ? 0 : range.bound);
  });
}

std::uint64_t RandomDraws::number(const Range& range) {
  if (ahead_.next < ahead_.size && is_plain() && range == ahead_.range) {
    return keep(ahead_.draws[ahead_.next++]);
  }
  return any_number(range);
}

std::uint64_t RandomDraws::sorted_key(const Range& range) {
  Span& list = *open_;
  if (list.length <= Distribution::most_themed_keys) return number(range);
  const auto fresh = [&] {
    return encode_integer(range, distribution_.rising_key(range, list.length, list.keys));
  };
  return draw(range.bound, fresh, fresh);
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_choice(DrawKind kind,
                                                                   std::uint64_t bound) {
  if (kind != DrawKind::alternative || recursion_.root == nullptr)
    return distribution_.choice(kind, bound);
  if (in_recursive_span() && must_end_recursion()) return 0;
  if (!recursion_.bushy) return distribution_.choice(kind, bound);
  Roll roll = distribution_.rng().roll();
  return either(roll.one_in<4>(), 0, 1 + roll.up_to(bound - 1));
}

std::uint64_t RandomDraws::choice(DrawKind kind, std::uint64_t bound) {
  const auto fresh = [&] { return fresh_choice(kind, bound); };
  return draw(bound, fresh, [&] { return edge_ == Edge::low ? 0 : fresh(); });
}

std::uint64_t RandomDraws::weighted(const double* weights, std::size_t count) {
  const auto fresh = [&]() -> std::uint64_t {
    if (in_recursive_span() && must_end_recursion()) return 0;
    const double point = static_cast<double>(distribution_.rng().word() >> 11U) * 0x1p-53 *
                         std::accumulate(weights, weights + count, 0.0);
    std::size_t index = 0;
    for (double end = weights[0]; index + 1 < count && point >= end;) end += weights[++index];
    return index;
  };
  return draw(count - 1, fresh, [&] { return edge_ == Edge::low ? 0 : fresh(); });
}

RealDraws RandomDraws::real(const RealRange& range) {
  double value = 0;
  const auto magnitude_of = [&](double chosen) { return encode_magnitude(value = chosen); };
  const auto fresh = [&] { return magnitude_of(distribution_.real(range)); };
  const std::uint64_t magnitude = draw(~std::uint64_t{0}, fresh, [&] {
    if (edge_ == Edge::zero) return range.low <= 0 && range.high >= 0 ? 0 : fresh();
    return magnitude_of(edge_ == Edge::low ? range.low : range.high);
  });
  if (!draws_sign(range)) return {magnitude, false};
  const auto sign = [&]() -> std::uint64_t {
    return std::isnan(value) ? 0 : std::bit_cast<std::uint64_t>(value) >> 63U;
  };
  return {magnitude, draw(1, sign, sign) != 0};
}

double RandomDraws::real_value(const RealRange& range) {
  if (tape_.size + 1 >= plain_until_) return Draws::real_value(range);
  const double value = distribution_.real(range);
  keep(encode_magnitude(value));
  if (draws_sign(range)) keep(std::signbit(value) ? 1 : 0);
  return value;
}

std::size_t RandomDraws::numbers(const Range& range, std::uint64_t* values, std::size_t most) {
  if (!is_plain_for(most)) return 0;
  distribution_.fill_integers(range, {values, most});
  const Range own = range;  // Stores to the tape could alias a reference.
  std::transform(values, values + most, tape_.draws.data() + tape_.size,
                 [&](std::uint64_t value) { return encode_integer(own, value); });
  tape_.size += most;
  return most;
}

std::size_t RandomDraws::reals(const RealRange& range, double* values, std::size_t most) {
  if (!is_plain_for(2 * most)) return 0;
  distribution_.fill_reals(range, {values, most});
  std::uint64_t* next = tape_.draws.data() + tape_.size;
  for (const double value : std::span(values, most)) {
    *next++ = encode_magnitude(value);
    *next++ = std::signbit(value) ? 1 : 0;
  }
  tape_.size += 2 * most;
  return most;
}

void RandomDraws::repeat_run(std::uint64_t bound, std::span<std::uint64_t> draws) {
  const Repetition earlier = repetition_;
  const std::size_t shared = std::min(earlier.end - earlier.next, draws.size());
  for (std::size_t at = 0; at < shared; ++at) {
    if (earlier.next + at != earlier.changed)
      draws[at] = std::min(tape_.draws[earlier.next + at], bound);
  }
  repetition_.next += shared;
}

Draws::Run RandomDraws::run(DrawKind kind, std::uint64_t bound, std::size_t count) {
  const std::span draws(tape_.draws.data() + tape_.size,
                        std::min(count, Tape::capacity - tape_.size));
  if (kind == DrawKind::character) {
    distribution_.fill_characters(draws, TextBuffer(draws.size()).data());
  } else {
    distribution_.fill(kind, bound, draws);
  }
  if (plain_until_ > 0) [[likely]] {
    tape_.size += draws.size();
  } else if (repetition_.next < repetition_.end && !overdrawn_ && !recursion_.runaway) {
    repeat_run(bound, draws);
    tape_.size += draws.size();
    for (std::size_t at = 0; watcher_ != nullptr && at < draws.size(); ++at) {
      watcher_->record_draw(draws[at]);
    }
  } else {
    for (const std::uint64_t fresh : draws) {
      const auto same = [=] { return fresh; };
      draw(bound, same, same);
    }
  }
  return {draws.data(), draws.size()};
}

}  // namespace assay::detail
