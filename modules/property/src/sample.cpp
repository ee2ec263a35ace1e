#include "sample.hpp"

#include <algorithm>

#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

template <class T>
auto place_in(std::vector<T>& items, std::size_t at) {
  return items.begin() + static_cast<std::ptrdiff_t>(at);
}

}  // namespace

std::size_t SampleView::end_of(std::size_t at) const {
  std::size_t depth = 0;
  do {
    if (nodes[at].role == Node::Role::open) ++depth;
    if (nodes[at++].role == Node::Role::close) --depth;
  } while (depth > 0);
  return at;
}

void Sample::assign(SampleView from) {
  nodes.assign(from.nodes.begin(), from.nodes.end());
  cells.assign(from.cells.begin(), from.cells.end());
}

void Sample::splice_row(std::size_t node, std::size_t at, std::size_t erased,
                        std::span<const Cell> with) {
  Node& row = nodes[node];
  if (erased != with.size() && row.first + row.count != cells.size()) {
    // At the end it can change its length, and move no other.
    const std::size_t end = cells.size();
    cells.resize(end + row.count);
    std::copy_n(place_in(cells, row.first), row.count, place_in(cells, end));
    row.first = end;
  }
  at += row.first;
  if (erased > with.size())
    cells.erase(place_in(cells, at + with.size()), place_in(cells, at + erased));
  if (erased < with.size()) cells.insert(place_in(cells, at), with.size() - erased, 0);
  std::copy(with.begin(), with.end(), place_in(cells, at));
  row.count = row.count - erased + with.size();
}

void Sample::insert(std::size_t at, SampleView from, std::size_t begin, std::size_t end) {
  nodes.insert(place_in(nodes, at), from.nodes.data() + begin, from.nodes.data() + end);
  for (Node& node : std::span(nodes).subspan(at, end - begin)) {
    if (!node.has_cells()) continue;
    const std::span<const Cell> own = from.cells_of(node);
    node.first = cells.size();
    cells.insert(cells.end(), own.begin(), own.end());
  }
}

void Sample::erase(std::size_t begin, std::size_t end) {
  nodes.erase(place_in(nodes, begin), place_in(nodes, end));
}

void Sample::erase_items(std::size_t node, std::size_t first, std::size_t count) {
  const auto skip = [&](std::size_t at, std::size_t items) {
    for (; items > 0 && nodes[at].role != Node::Role::close; --items) at = view().end_of(at);
    return at;
  };
  const std::size_t begin = skip(node + 1, first);
  erase(begin, skip(begin, count));
  nodes[node].count -= std::min(count, nodes[node].count);
}

void append_text(std::vector<Cell>& cells, const Node& node, std::string_view bytes) {
  while (!bytes.empty()) {
    Cell cell = static_cast<unsigned char>(bytes[0]);
    const bool is_wide = cell >= 0x80 && node.kind == DrawKind::character;
    const std::size_t length = is_wide ? std::max<std::size_t>(utf8_length(bytes), 1) : 1;
    if (length > 1) cell &= 0x7FU >> length;
    for (const char unit : bytes.substr(1, length - 1)) {
      cell = cell << 6U | (static_cast<unsigned char>(unit) & 0x3FU);
    }
    cells.push_back(node.range.below > 0 && cell >= 0x80 ? cell - 0x100 : cell);
    bytes.remove_prefix(length);
  }
}

}  // namespace assay::detail
