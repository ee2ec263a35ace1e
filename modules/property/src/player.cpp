#include "player.hpp"

#include <algorithm>
#include <cmath>

#include "assay/base/own_work.hpp"
#include "codes.hpp"

namespace assay::detail {
namespace {

/// Beyond this many open spans all is drawn afresh, which ends a recursion before the stack does.
constexpr std::size_t deepest_played = 800;

std::uint64_t wrapped(std::uint64_t position, std::uint64_t bound) {
  return position <= bound ? position : position % (bound + 1);
}

std::uint64_t draw_of_character(Cell point) {
  return encode_character(static_cast<char32_t>(wrapped(point, highest_code_point)));
}

}  // namespace

Player::Player(Tape& tape, PropertyRunner* watcher)
    : tape_(tape), watcher_(watcher), random_(tape, watcher) {
  marks_items = true;
  frames_.reserve(2 * deepest_played);
}

void Player::start(SampleView sample, std::uint64_t seed, std::uint64_t size) {
  random_.start(seed, size);
  sample_ = sample;
  next_ = 1;
  spans_ = 0;
  frames_.assign(1, sample.nodes.empty() ? Frame::nothing : Frame::nodes);
  discarded = false;
}

const Cell* Player::take(DrawKind kind, std::uint64_t bound) {
  if (frames_.back() == Frame::cell) {
    if (!std::exchange(has_cell_, false) || row_.empty() || list_->kind != kind) return nullptr;
    const Cell* const cell = row_.data();
    row_ = row_.subspan(1);
    return cell;
  }
  if (frames_.back() != Frame::nodes) return nullptr;
  const Node* node = &sample_.nodes[next_];
  if (node->role != Node::Role::value) return nullptr;
  const auto fits = [&](const Node& one) {
    return one.role == Node::Role::value && one.kind == kind && one.range.bound == bound;
  };
  // A generator that depends on earlier values may no longer make one of its draws.
  if (!fits(*node) && fits(node[1])) {
    ++node;
    ++next_;
  }
  if (node->kind != kind) return nullptr;
  ++next_;
  return &sample_.cells[node->first];
}

std::uint64_t Player::number(const Range& range) {
  const Cell* const cell = take(DrawKind::number, range.bound);
  if (cell == nullptr) return random_.number(range);
  return random_.record(encode_position(range, wrapped(position_of(range, *cell), range.bound)));
}

std::uint64_t Player::choice(DrawKind kind, std::uint64_t bound) {
  const Cell* const cell = take(kind, bound);
  return cell != nullptr ? random_.record(wrapped(*cell, bound)) : random_.choice(kind, bound);
}

std::uint64_t Player::length(std::uint64_t least, std::uint64_t room, bool named) {
  if (frames_.back() > Frame::row) return random_.length(least, room, named);
  if (room == 0) return 0;
  return random_.record(std::clamp<std::uint64_t>(list_->count, least, least + room) - least);
}

RealDraws Player::real(const RealRange& range) {
  const Cell* const cell = take(DrawKind::real, std::bit_cast<Cell>(range.high));
  if (cell == nullptr) return random_.real(range);
  auto value = std::bit_cast<double>(*cell);
  if (range.single) value = as_float(value);
  if (!range.unbounded) value = std::clamp(std::isnan(value) ? 0 : value, range.low, range.high);
  const std::uint64_t magnitude = random_.record(encode_magnitude(value));
  const bool is_negative = std::signbit(value) && !std::isnan(value);
  return {magnitude, draws_sign(range) && random_.record(is_negative ? 1 : 0) != 0};
}

std::uint64_t Player::pick_of(Cell letter) {
  const auto found = std::find(letters_.begin(), letters_.end(), letter);
  return found != letters_.end() ? static_cast<std::uint64_t>(found - letters_.begin())
                                 : letter % letters_.size();
}

Draws::Run Player::run(DrawKind kind, std::uint64_t bound, std::size_t count) {
  const std::size_t first = tape_.size;
  std::span<const Cell> cells;
  if (frames_.back() == Frame::row) {
    cells = row_.first(std::min({count, row_.size(), Tape::capacity - first}));
  } else if (const Cell* const cell = count == 1 ? take(kind, highest_code_point) : nullptr) {
    cells = {cell, tape_.full() ? 0U : 1U};
  }
  std::uint64_t* const out = tape_.draws.data() + first;
  if (kind == DrawKind::character) {
    std::transform(cells.begin(), cells.end(), out, draw_of_character);
  } else if (alphabet.empty()) {
    std::transform(cells.begin(), cells.end(), out,
                   [=](Cell cell) { return wrapped(cell, bound); });
  } else {
    if (alphabet != known_alphabet_) {
      const OwnWork own;
      known_alphabet_ = alphabet;
      letters_.clear();
      append_text(letters_, {.kind = DrawKind::character}, alphabet);
    }
    std::transform(cells.begin(), cells.end(), out, [&](Cell cell) { return pick_of(cell); });
  }
  tape_.size += cells.size();
  for (std::size_t at = 0; watcher_ != nullptr && at < cells.size(); ++at) {
    watcher_->record_draw(out[at]);
  }
  if (count > cells.size()) random_.run(kind, bound, count - cells.size());
  return {out, tape_.size - first};
}

Player::Frame Player::enter(SpanKind kind) {
  const Frame nothing = kind == SpanKind::item ? Frame::nothing_for_item : Frame::nothing;
  if (frames_.back() == Frame::row && kind == SpanKind::item) {
    has_cell_ = true;
    return Frame::cell;
  }
  if (frames_.back() != Frame::nodes || frames_.size() > deepest_played) return nothing;
  std::size_t at = next_;
  while (at < next_ + 2 && sample_.nodes[at].role == Node::Role::value) ++at;
  const Node& node = sample_.nodes[at];
  if (node.role == Node::Role::value || node.role == Node::Role::close || node.span != kind) {
    return nothing;
  }
  next_ = at + 1;
  list_ = &node;
  if (node.role == Node::Role::open) return Frame::nodes;
  row_ = sample_.cells_of(node);
  return Frame::row;
}

void Player::open(SpanKind kind, Label label) {
  const Frame frame = enter(kind);
  if (frame == Frame::nothing) random_.open(kind, label);
  frames_.push_back(frame);
  ++spans_;
}

void Player::close() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  if (frame == Frame::nothing) random_.close();
  if (frame != Frame::nodes) return;
  while (sample_.nodes[next_].role != Node::Role::close) next_ = sample_.end_of(next_);
  ++next_;
}

}  // namespace assay::detail
