// The shape of a new case: the lengths of its lists, its recursion, and the values that it repeats.
#include <algorithm>
#include <utility>

#include "characters.hpp"
#include "random_draws.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t longest_list = 20'000;
constexpr std::uint32_t max_recursion = 1'000;

}  // namespace

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::fresh_length(std::uint64_t least,
                                                                   std::uint64_t room, bool named) {
  const std::uint64_t size = distribution_.size();
  if (in_recursive_span()) {
    return must_end_recursion() ? 0 : distribution_.rng().up_to(std::min<std::uint64_t>(room, 3));
  }
  const std::uint32_t copies = open_->copies;
  const std::uint64_t notable = copies == 1 ? distribution_.notable_length() : 0;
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

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::list_length(std::uint64_t least,
                                                                  std::uint64_t room, bool named) {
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
  if (recursion_.root == nullptr && closed_count_ > 0 &&
      distribution_.wants_repetition(copies > 1) && repetition_.root == nullptr) [[unlikely]] {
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
  const std::size_t count = least + static_cast<std::size_t>(list_length(
                                        least, room_of_list(least, most), most != any_length));
  if (!is_plain_for(count)) return characters_of_run(*this, count);
  std::uint64_t* const draws = tape_.draws.data() + tape_.size;
  TextBuffer buffer(count);
  char* const begin = buffer.data();
  const bool is_written = distribution_.fill_characters({draws, count}, begin);
  tape_.size += count;
  return {begin, is_written ? begin + count : write_characters(begin, draws, count)};
}

}  // namespace assay::detail
