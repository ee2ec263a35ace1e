// A case in a form that is quick to change: its values as the body sees them, and the shape that
// they came in. A list of single values, such as a string, is one node. Searches that vary a good
// case work on this; the shrinker needs draws, and works on a Trace.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/property/draws.hpp"

namespace assay::detail {

/// An integer modulo 2^64, a position, a code point, or the bits of a double.
using Cell = std::uint64_t;

struct Node {
  enum class Role : std::uint8_t { value, row, open, close };

  Role role = Role::close;
  DrawKind kind = {};  ///< Of its cells.
  SpanKind span = {};
  std::size_t first = 0;  ///< Where its cells are.
  std::size_t count = 0;  ///< Of its cells, or of the items of the list that it opens.
  std::size_t least = 0;  ///< For a row or a list, the limits of `count`.
  std::size_t most = 0;
  /// Of its cells. For reals, `below` and `bound` are the bits of the two ends.
  Range range = {};
  Label label = 0;

  bool has_cells() const { return role == Role::value || role == Role::row; }
  bool is_list() const { return role == Role::open && span == SpanKind::list; }
  bool is_real() const { return kind == DrawKind::real; }
  /// Whether its cells are characters or bytes, of which words and wider numbers may be made.
  bool is_textual() const {
    return kind == DrawKind::character ||
           (kind == DrawKind::number && range.bound <= 0xFF && range.bound >= 0x5E);
  }
  Cell lowest() const { return range.origin - range.below; }
  bool allows(Cell cell) const { return cell - lowest() <= range.bound; }
  RealRange reals() const {
    return {std::bit_cast<double>(range.below), std::bit_cast<double>(range.bound)};
  }
};

struct SampleView {
  std::span<const Node> nodes;
  std::span<const Cell> cells;

  std::span<const Cell> cells_of(const Node& node) const {
    return cells.subspan(node.first, node.count);
  }
  /// One past the last node of what starts at `at`.
  std::size_t end_of(std::size_t at) const;
};

/// Its first node opens, and its last closes, the whole case. Cells that no node names are unused.
struct Sample {
  std::vector<Node> nodes;
  std::vector<Cell> cells;

  SampleView view() const { return {nodes, cells}; }
  void assign(SampleView from);
  /// Replaces `erased` cells of the row `node`, from `at`. `with` must not lie in this sample.
  void splice_row(std::size_t node, std::size_t at, std::size_t erased, std::span<const Cell> with);
  /// Puts copies of the nodes from `begin` to `end` of another sample before the node `at`.
  void insert(std::size_t at, SampleView from, std::size_t begin, std::size_t end);
  void erase(std::size_t begin, std::size_t end);
  /// Of the list that `node` opens, as far as it has them.
  void erase_items(std::size_t node, std::size_t first, std::size_t count);
};

/// Appends the cells of a textual `node` that give `bytes`. For characters, a byte that is not
/// part of any in UTF-8 stands for the code point of its value.
void append_text(std::vector<Cell>& cells, const Node& node, std::string_view bytes);

}  // namespace assay::detail
