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
constexpr std::uint64_t longest_list = 20'000;
constexpr std::uint32_t max_recursion = 1'000;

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

template <class Fresh, class AtEdge>
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::draw(std::uint64_t bound, const Fresh& fresh, const AtEdge& at_edge) {
  if (is_plain()) [[likely]]
    return keep(fresh());
  std::uint64_t decided = 0;
  if (is_overruled(bound, decided)) return record(decided);
  return record(edge_ == Edge::none ? fresh() : at_edge());
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_number(const Range& range) {
  const bool is_in_many = open_->copies >= 8 || recursion_.root != nullptr;
  return is_in_many ? number_among_many(range) : encode_integer(range, distribution_.integer(range));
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
  const auto fresh = [&] { return encode_integer(range, distribution_.rising_key(range, list.length, list.keys)); };
  return draw(range.bound, fresh, fresh);
}

bool RandomDraws::must_end_recursion() const {
  return recursion_.spans > 8 * distribution_.size() || open_->level > recursion_.levels;
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_choice(DrawKind kind, std::uint64_t bound) {
  if (kind != DrawKind::alternative || recursion_.root == nullptr) return distribution_.choice(kind, bound);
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
    double left = std::ldexp(static_cast<double>(distribution_.rng().word() >> 11U), -53) *
                  std::accumulate(weights, weights + count, 0.0);
    std::size_t index = 0;
    while (index + 1 < count && (left -= weights[index]) >= 0) ++index;
    return index;
  };
  return draw(count - 1, fresh, [&] { return edge_ == Edge::low ? 0 : fresh(); });
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_length(std::uint64_t least, std::uint64_t room, bool named) {
  const std::uint64_t size = distribution_.size();
  if (in_recursive_span()) {
    return must_end_recursion() ? 0 : distribution_.rng().up_to(std::min<std::uint64_t>(room, 3));
  }
  const std::uint32_t copies = open_->copies;
  const std::uint64_t notable = copies == 1                 ? distribution_.notable_length()
                                : copies <= Distribution::max_size ? distribution_.row_length()
                                                            : 0;
  if (notable > least && notable - least <= room) return notable - least;
  std::uint64_t most = size;
  if (copies > Distribution::max_size) {
    most = std::max(Distribution::max_size * size / copies, std::min<std::uint64_t>(size, 2));
  } else if (named && room > size && copies == 1 && size >= 32 && distribution_.rng().one_in(8)) {
    // Whoever names a high limit wants it approached now and then.
    most = std::max(size, std::min(room, longest_list) * size / Distribution::max_size);
  }
  return distribution_.length(std::min(most, room));
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::list_length(std::uint64_t least, std::uint64_t room, bool named) {
  const auto fresh = [&] { return fresh_length(least, room, named); };
  const std::uint64_t more =
      room == 0 ? 0 : draw(room, fresh, [&] { return edge_ == Edge::low ? 0 : fresh(); });
  Span& list = *open_;
  list.length = static_cast<std::uint32_t>(std::min<std::uint64_t>(least + more, Tape::capacity));
  list.keys = {};
  if (std::exchange(has_keys, false) && list.length > Distribution::most_themed_keys) {
    distribution_.avoid_equal_values();
  }
  if (list.copies == 1) distribution_.note_list(least + more);
  list.copies = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{list.copies} * list.length, Tape::capacity));
  return more;
}

std::uint64_t RandomDraws::length(std::uint64_t least, std::uint64_t room, bool named) {
  return list_length(least, room, named);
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

void RandomDraws::repeat_run(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws) {
  constexpr std::uint64_t letters = 26;
  const std::uint64_t way = distribution_.rng().word() % 4;
  const std::size_t shared = std::min(repetition_.end - repetition_.next, draws.size());
  // With another length, it may be the end that the two share.
  if (way >= 2 && repetition_.changed + 1 == repetition_.next) {
    repetition_.next = repetition_.end - shared;
    draws = draws.last(shared);
  }
  const bool swaps_case = way == 0 && kind == DrawKind::character;
  std::size_t next = repetition_.next;
  const std::size_t changed = repetition_.changed;
  for (std::uint64_t& fresh : draws.first(shared)) {
    std::uint64_t earlier = std::min(tape_.draws[next], bound);
    if (swaps_case && earlier < 2 * letters) earlier = (earlier + letters) % (2 * letters);
    fresh = either(next++ == changed, fresh, earlier);
  }
  repetition_.next = next;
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
    repeat_run(kind, bound, draws);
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

ASSAY_DETAIL_ALWAYS_INLINE std::uint32_t RandomDraws::recurse(const Span& earlier) {
  const std::uint32_t level = earlier.level + 1;
  if (level > max_recursion) {
    refuse(
        "a generator is 1000 levels deep in itself. Its simplest draws must end the recursion: put "
        "the alternative that does not recurse first.");
  }
  const std::uint64_t size = distribution_.size();
  if (recursion_.root == nullptr) {
    Roll roll = distribution_.rng().roll();
    const bool may_be_deep = roll.one_in<8>();
    recursion_ = {.root = &earlier,
                  .levels = 2 + roll.up_to(may_be_deep ? size : 1 + size / 10),
                  .bushy = !roll.one_in<4>()};
  }
  // Recursion that turns on a boolean or an integer heeds no budget.
  if (++recursion_.spans > 1024 + 64 * size || level > 32 + 2 * size) {
    recursion_.runaway = true;
    plain_until_ = 0;
  }
  return level;
}

void RandomDraws::start_repetition(Label label) {
  Rng& rng = distribution_.rng();
  const std::size_t kept = std::min(closed_count_, closed_.size());
  const std::size_t first = rng.index(kept);
  for (std::size_t step = 0; step < kept; ++step) {
    const ClosedSpan& earlier = closed_[(first + step) % kept];
    if (earlier.label != label) continue;
    // Often none changes. The first is a list's length, so a change there gives a prefix.
    const std::size_t changed =
        earlier.begin +
        (rng.one_in(4) ? 0 : rng.index(std::size_t{3} * (earlier.end - earlier.begin) + 1));
    repetition_ = {open_, earlier.begin, earlier.end, changed};
    plain_until_ = 0;
    return;
  }
}

void RandomDraws::add_room_for_spans() {
  std::vector<Span> more(2 * spans_.size());
  std::ranges::copy(spans_, more.begin());
  const auto moved = [&](const Span* span) {
    return span != nullptr ? more.data() + (span - spans_.data()) : nullptr;
  };
  recursion_.root = moved(recursion_.root);
  repetition_.root = moved(repetition_.root);
  open_ = moved(open_);
  spans_.swap(more);
}

ASSAY_DETAIL_ALWAYS_INLINE void RandomDraws::open_span(SpanKind kind, Label label) {
  if (open_ == &spans_.back()) [[unlikely]]
    add_room_for_spans();
  label += static_cast<Label>(kind) << 56U;
  // The first span ends the search.
  spans_.front().label = label;
  const Span* earlier = open_;
  while (earlier->label != label) --earlier;
  const std::uint32_t level = earlier == spans_.data() ? 1 : recurse(*earlier);

  const std::uint32_t copies = open_->copies;
  Span& span = *++open_;
  span.label = label;
  span.begin = static_cast<std::uint32_t>(tape_.size);
  span.level = level;
  span.copies = copies;
  if (recursion_.root == nullptr && closed_count_ > 0 && distribution_.wants_repetition(copies > 1) &&
      repetition_.root == nullptr) [[unlikely]] {
    start_repetition(label);
  }
}

ASSAY_DETAIL_ALWAYS_INLINE void RandomDraws::close_span() {
  const Span& span = *open_--;
  if (&span == repetition_.root) repetition_ = {};
  if (recursion_.root != nullptr) {
    if (&span != recursion_.root) return;
    recursion_ = {};
  }
  closed_[closed_count_++ % closed_.size()] = {span.label, span.begin,
                                               static_cast<std::uint32_t>(tape_.size)};
  // What follows a list may be related to it.
  if (open_->copies == 1) ahead_.next = ahead_.size;
}

void RandomDraws::open(SpanKind kind, Label label) { open_span(kind, label); }

void RandomDraws::close() { close_span(); }

std::string RandomDraws::text(std::size_t least, std::size_t most) {
  open_span(SpanKind::list, label_for<std::string>());
  struct Closer {
    RandomDraws& draws;
    ~Closer() { draws.close_span(); }
  } const closer{*this};
  const std::size_t count = least + static_cast<std::size_t>(list_length(least, room_of_list(least, most), most != any_length));
  if (!is_plain_for(count)) return characters_of_run(*this, count);
  std::uint64_t* const draws = tape_.draws.data() + tape_.size;
  TextBuffer buffer(count);
  char* const begin = buffer.data();
  const bool is_written = distribution_.fill_characters({draws, count}, begin);
  tape_.size += count;
  return {begin, is_written ? begin + count : write_characters(begin, draws, count)};
}

}  // namespace assay::detail
