#include "sampler.hpp"

#include <utility>

#include "assay/base/own_work.hpp"
#include "codes.hpp"

namespace assay::detail {

Sampler::Sampler(Draws& inner, Sample& sample) : inner_(inner), sample_(sample), open_{0} {
  marks_items = true;
  watches_body = inner.watches_body;
  sample.nodes.assign(1, {.role = Node::Role::open});
  sample.cells.clear();
}

Sampler::~Sampler() {
  sample_.nodes.emplace_back();
  inner_.discarded = discarded;
}

void Sampler::add_value(DrawKind kind, const Range& range, Cell cell) {
  const OwnWork own;
  sample_.nodes.push_back({.role = Node::Role::value,
                           .kind = kind,
                           .first = sample_.cells.size(),
                           .count = 1,
                           .range = range});
  sample_.cells.push_back(cell);
}

std::uint64_t Sampler::number(const Range& range) {
  const std::uint64_t draw = inner_.number(range);
  add_value(DrawKind::number, range, range.decode(draw));
  return draw;
}

std::uint64_t Sampler::sorted_key(const Range& range) {
  const std::uint64_t draw = inner_.sorted_key(range);
  add_value(DrawKind::number, range, range.decode(draw));
  return draw;
}

std::uint64_t Sampler::choice(DrawKind kind, std::uint64_t bound) {
  const std::uint64_t draw = inner_.choice(kind, bound);
  add_value(kind, {bound}, draw);
  return draw;
}

std::uint64_t Sampler::weighted(const double* weights, std::size_t count) {
  const std::uint64_t draw = inner_.weighted(weights, count);
  add_value(DrawKind::alternative, {count - 1}, draw);
  return draw;
}

std::uint64_t Sampler::length(std::uint64_t least, std::uint64_t room, bool named) {
  Node& list = sample_.nodes[open_.back()];
  list.least = static_cast<std::size_t>(least);
  list.most = static_cast<std::size_t>(least + room);
  inner_.has_keys = std::exchange(has_keys, false);
  return inner_.length(least, room, named);
}

RealDraws Sampler::real(const RealRange& range) {
  const RealDraws drawn = inner_.real(range);
  add_value(DrawKind::real, {std::bit_cast<Cell>(range.high), std::bit_cast<Cell>(range.low)},
            std::bit_cast<Cell>(decode_real(range, drawn)));
  return drawn;
}

Draws::Run Sampler::run(DrawKind kind, std::uint64_t bound, std::size_t count) {
  inner_.alphabet = alphabet;
  const Run drawn = inner_.run(kind, bound, count);
  inner_.alphabet = {};
  const OwnWork own;
  const bool is_text = kind != DrawKind::number;
  const Node row{.role = Node::Role::row,
                 .kind = is_text ? DrawKind::character : kind,
                 .span = SpanKind::list,
                 .first = sample_.cells.size(),
                 .count = drawn.size,
                 .range = {is_text ? highest_code_point : bound}};
  std::vector<Cell> letters;
  append_text(letters, row, alphabet);
  const auto cell_of = [&](std::uint64_t draw) -> Cell {
    if (!letters.empty()) return letters[static_cast<std::size_t>(draw)];
    return is_text ? decode_character(draw) : draw;
  };
  Node& list = sample_.nodes[open_.back()];
  if (!list.is_list()) {
    // A wide string draws each character as an item.
    if (drawn.size > 0) add_value(row.kind, row.range, cell_of(*drawn.draws));
    return drawn;
  }
  list = {row.role,   row.kind,  row.span,  row.first, row.count,
          list.least, list.most, row.range, list.label};
  for (const std::uint64_t draw : std::span(drawn.draws, drawn.size)) {
    sample_.cells.push_back(cell_of(draw));
  }
  return drawn;
}

void Sampler::open(SpanKind kind, Label label) {
  if (kind != SpanKind::item || inner_.marks_items) inner_.open(kind, label);
  const OwnWork own;
  if (kind == SpanKind::item) {
    Node& list = sample_.nodes[open_.back()];
    ++list.count;
    label = list.label;
  }
  open_.push_back(sample_.nodes.size());
  sample_.nodes.push_back({.role = Node::Role::open, .span = kind, .label = label});
}

bool Sampler::fold_into_row(std::size_t at) {
  Node& list = sample_.nodes[at];
  if (list.count == 0 || sample_.nodes.size() != at + 1 + 3 * list.count) return false;
  const Node lead = sample_.nodes[at + 2];
  for (std::size_t item = 0; item < list.count; ++item) {
    const Node& node = sample_.nodes[at + 2 + 3 * item];
    if (node.role != Node::Role::value || node.kind != lead.kind ||
        node.range.bound != lead.range.bound || node.lowest() != lead.lowest()) {
      return false;
    }
  }
  list.role = Node::Role::row;
  list.kind = lead.kind;
  list.first = lead.first;
  list.range = lead.range;
  sample_.nodes.resize(at + 1);
  return true;
}

void Sampler::close() {
  const OwnWork own;
  const std::size_t at = open_.back();
  open_.pop_back();
  const Node& node = sample_.nodes[at];
  if (node.span != SpanKind::item || inner_.marks_items) inner_.close();
  if (node.role == Node::Role::row || (node.is_list() && fold_into_row(at))) return;
  sample_.nodes.emplace_back();
}

}  // namespace assay::detail
