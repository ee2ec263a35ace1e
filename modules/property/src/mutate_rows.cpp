// Changes to a string, or to another list of single values.
#include <algorithm>
#include <charconv>

#include "mutator.hpp"
#include "weights.hpp"

namespace assay::detail {
namespace {

enum class RowChange {
  set,
  insert,
  erase,
  repeat,
  repeat_two,  ///< As often each, which nests what they open and close.
  copy,
  borrow,
  cross,  ///< Its start, and another's end.
  fill,
  swap,
  extend,
};

constexpr auto row_changes = weighted<32, RowChange>({{RowChange::set, 8},
                                                      {RowChange::insert, 5},
                                                      {RowChange::erase, 3},
                                                      {RowChange::repeat, 2},
                                                      {RowChange::repeat_two, 1},
                                                      {RowChange::copy, 2},
                                                      {RowChange::borrow, 4},
                                                      {RowChange::cross, 3},
                                                      {RowChange::fill, 2},
                                                      {RowChange::swap, 1},
                                                      {RowChange::extend, 1}});

bool is_digit(Cell cell) { return cell >= '0' && cell <= '9'; }

}  // namespace

std::span<const Cell> Mutator::other_row(const Node& like) {
  const SampleView other = hints_.other_sample(rng_);
  for (std::size_t step = 0, first = other.nodes.empty() ? 0 : rng_.index(other.nodes.size());
       step < other.nodes.size(); ++step) {
    const Node& node = other.nodes[(first + step) % other.nodes.size()];
    if (node.role == Node::Role::row && node.kind == like.kind) return other.cells_of(node);
  }
  return {};
}

void Mutator::put_spare(Sample& sample, std::size_t node) {
  const Node& row = sample.nodes[node];
  const std::size_t at = rng_.one_in(16) ? 0 : some_gap(row.count);
  const bool overwrites = row.count + spare_.size() > row.most || rng_.one_in(3);
  sample.splice_row(node, at, overwrites ? std::min(spare_.size(), row.count - at) : 0, spare_);
}

void Mutator::repeat_in_row(Sample& sample, std::size_t node, Stretch stretch, std::size_t times) {
  const auto cells = sample.view().cells_of(sample.nodes[node]).subspan(stretch.at, stretch.size);
  spare_.clear();
  for (; times > 0; --times) spare_.insert(spare_.end(), cells.begin(), cells.end());
  sample.splice_row(node, stretch.at, 0, spare_);
}

void Mutator::change_row(Sample& sample, std::size_t node) {
  const Node& row = sample.nodes[node];
  const std::span<Cell> cells(sample.cells.data() + row.first, row.count);
  const std::size_t room = std::min(row.most - std::min(row.most, row.count),
                                    most_values_ - std::min(most_values_, sample.cells.size()));
  const auto keep = [&](std::span<const Cell> from, Stretch part) {
    spare_.assign(from.data() + part.at, from.data() + part.end());
  };
  RowChange change = rng_.among(row_changes);
  std::span<const Cell> other;
  if (change == RowChange::borrow || change == RowChange::cross) {
    other = other_row(row);
    if (other.empty()) change = change == RowChange::cross ? RowChange::fill : RowChange::repeat;
  } else if (cells.empty() && change != RowChange::extend) {
    change = RowChange::insert;
  }
  const Stretch stretch = some_stretch(row.count);
  switch (change) {
    case RowChange::set: {
      Cell& cell = cells[rng_.one_in(8) ? row.count - 1 : rng_.index(row.count)];
      cell = changed_cell(sample, row, cell);
      return;
    }
    case RowChange::insert: {
      const Cell cell = fresh_cell(row);
      spare_.assign(rng_.one_in(8) ? some_repeats(1, room) : 1, cell);
      return sample.splice_row(node, some_gap(row.count), 0, spare_);
    }
    case RowChange::erase:
      return sample.splice_row(node, stretch.at,
                               rng_.one_in(8) ? row.count - stretch.at : stretch.size, {});
    case RowChange::repeat:
      return repeat_in_row(sample, node, stretch, some_repeats(stretch.size, room));
    case RowChange::repeat_two: {
      const std::size_t after = row.count - stretch.end();
      Stretch later =
          rng_.one_in(2) ? Stretch{0, std::min(after, some_count(after))} : some_stretch(after);
      later.at += stretch.end();
      const std::size_t times = some_repeats(stretch.size + later.size, room);
      repeat_in_row(sample, node, later, times);
      return repeat_in_row(sample, node, stretch, times);
    }
    case RowChange::copy:
      keep(cells, stretch);
      return put_spare(sample, node);
    case RowChange::borrow:
      keep(other, rng_.one_in(3) ? Stretch{0, other.size()} : some_stretch(other.size()));
      return put_spare(sample, node);
    case RowChange::cross: {
      const std::size_t at = some_gap(row.count);
      // A format with fixed places needs the same one in both.
      const std::size_t from =
          rng_.one_in(3) ? std::min(at, other.size()) : rng_.index(other.size());
      return sample.splice_row(node, at, row.count - at, other.subspan(from));
    }
    case RowChange::fill:
      if (cells.empty()) return;
      std::fill_n(&cells[stretch.at], stretch.size,
                  rng_.one_in(2) ? rng_.among(cells) : changed_cell(sample, row, cells[0]));
      return;
    case RowChange::swap:
      return std::swap(cells[stretch.at], cells[rng_.index(row.count)]);
    case RowChange::extend:
      spare_.resize(some_repeats(1, room));
      std::generate(spare_.begin(), spare_.end(), [&] { return fresh_cell(row); });
      return sample.splice_row(node, row.count, 0, spare_);
  }
}

void Mutator::change_text(Sample& sample, std::size_t node) {
  const Node& row = sample.nodes[node];
  const std::uint64_t roll = rng_.word();
  spare_.clear();
  if (roll % 8 < 4) append_text(spare_, row, hints_.word(rng_));
  if (!spare_.empty()) return put_spare(sample, node);

  const Cell number = some_integer(row.count);
  if (row.kind != DrawKind::character && (roll & 8U) != 0) {
    spare_.resize(std::size_t{2} << (roll >> 4U) % 3);
    for (std::size_t at = 0; at < spare_.size(); ++at) spare_[at] = number >> 8 * at & 0xFFU;
    if ((roll & 0x400U) != 0) std::reverse(spare_.begin(), spare_.end());
    const std::size_t at = some_gap(row.count);
    return sample.splice_row(node, at, std::min(spare_.size(), row.count - at), spare_);
  }
  std::array<char, 24> digits = {};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(),
                                        static_cast<std::int64_t>(number), roll % 64 < 8 ? 16 : 10)
                              .ptr;
  append_text(spare_, row, {digits.data(), static_cast<std::size_t>(end - digits.data())});
  // In place of a number that is there, if there is one.
  const std::span<const Cell> cells = sample.view().cells_of(row);
  auto first = std::find_if(cells.begin() + static_cast<std::ptrdiff_t>(some_gap(row.count) / 2),
                            cells.end(), is_digit);
  if (first == cells.end() || rng_.one_in(4)) return put_spare(sample, node);
  const auto last = std::find_if_not(first, cells.end(), is_digit);
  sample.splice_row(node, static_cast<std::size_t>(first - cells.begin()),
                    static_cast<std::size_t>(last - first), spare_);
}

}  // namespace assay::detail
