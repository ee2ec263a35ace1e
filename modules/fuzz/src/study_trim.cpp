// The length of the case that is studied: cutting what it does not need, and trying what may
// follow.
#include <algorithm>
#include <array>

#include "study.hpp"

namespace assay::detail {

void Study::trim(EntryId entry) {
  runner_.run(base_.view());
  const std::vector<std::uint32_t> edges = corpus_.edges_owned_by(entry);
  // A case that has a new edge is studied for that.
  const auto sites = edges.empty() ? corpus_.sites_owned_by(entry) : std::vector<std::uint32_t>();
  if (edges.empty() && sites.empty()) return;
  const auto try_edit = [&] {
    if (!runner_.run_smaller(edited_.view(), sites) ||
        !std::ranges::all_of(edges, [&](std::uint32_t edge) { return runner_.has_taken(edge); }))
      return;
    if (runner_.kept() != 0) corpus_.entry(runner_.kept()).awaits_study = false;
    std::swap(base_, edited_);
  };
  const std::uint64_t last_run = runner_.runs() + 64;
  for (std::size_t node = 0; node < base_.nodes.size() && runner_.runs() < last_run; ++node) {
    const bool is_row = base_.nodes[node].role == Node::Role::row;
    if (!is_row && !base_.nodes[node].is_list()) continue;
    const auto count = [&] { return base_.nodes[node].count; };
    for (std::size_t size = count() / 2; size >= (is_row ? 2 : 1) + count() / 16; size /= 2) {
      for (std::size_t end = count(); end >= size && runner_.runs() < last_run; end -= size) {
        edited_ = base_;
        is_row ? edited_.splice_row(node, end - size, size, {})
               : edited_.erase_items(node, end - size, size);
        try_edit();
      }
    }
  }
  if (!edges.empty()) append_tokens();
  // Code that reads on past what is left would compare nothing that could be changed.
  edited_ = base_;
  if (!edges.empty() && lengthen_edited()) try_edit();
}

// A parser that wants another token compares its kind, and no character.
void Study::append_tokens() {
  const auto is_text = [](const Node& node) {
    return node.role == Node::Role::row && node.is_textual();
  };
  const auto row = std::ranges::find_if(base_.nodes, is_text);
  if (row == base_.nodes.end() || row->count > 24) return;
  for (const EntryId id : corpus_.shortest_entries(48)) {
    const SampleView other = corpus_.sample_of(id);
    const auto token = std::ranges::find_if(other.nodes, is_text);
    if (token == other.nodes.end() || token->count == 0) continue;
    edited_ = base_;
    edited_.splice_row(static_cast<std::size_t>(row - base_.nodes.begin()), row->count, 0,
                       other.cells_of(*token));
    runner_.run(edited_.view());
    ++last_run_;
  }
}

bool Study::lengthen_edited() {
  std::array<Cell, 16> tail = {};
  const auto row = std::ranges::find_if(edited_.nodes, [&](const Node& node) {
    return node.role == Node::Role::row && node.is_textual() && node.count < node.most;
  });
  if (row == edited_.nodes.end()) return false;
  for (Cell& cell : tail) cell = 1 + runner_.rng().up_to(0x7D);
  edited_.splice_row(
      static_cast<std::size_t>(row - edited_.nodes.begin()), row->count, 0,
      std::span(tail).first(std::min<std::size_t>(tail.size(), row->most - row->count)));
  return true;
}

}  // namespace assay::detail
