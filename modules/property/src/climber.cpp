#include "climber.hpp"

#include <algorithm>
#include <cmath>

namespace assay::detail {
namespace {

/// A score that grows with the input would otherwise make each case slower than the last.
constexpr std::size_t most_climbed_values = 2'000;

/// The node whose cell this is, if that is a quantity.
const Node* quantity_at(const Sample& sample, std::size_t cell) {
  const auto owner = std::ranges::find_if(sample.nodes, [&](const Node& node) {
    return node.has_cells() && cell - node.first < node.count;
  });
  if (owner == sample.nodes.end()) return nullptr;
  return owner->is_real() || (owner->kind == DrawKind::number && owner->range.bound >= 16)
             ? &*owner
             : nullptr;
}

/// Moves `cell` by about `amount`, within its range. Returns by how much.
double shift(const Node& node, Cell& cell, double amount) {
  if (node.is_real()) {
    const auto from = std::bit_cast<double>(cell);
    const double to = std::clamp(from + amount, node.reals().low, node.reals().high);
    cell = std::bit_cast<Cell>(to);
    return to - from;
  }
  const std::uint64_t position = cell - node.lowest();
  const double far = std::clamp(std::round(std::fabs(amount)), 1.0, 0x1p63);
  const std::uint64_t steps = std::min(static_cast<std::uint64_t>(far),
                                       amount < 0 ? position : node.range.bound - position);
  cell += negated_if(amount < 0, steps);
  return std::copysign(static_cast<double>(steps), amount);
}

double first_stride(const Node& node, Cell cell) {
  const double value = node.is_real() ? std::bit_cast<double>(cell)
                                      : static_cast<double>(static_cast<std::int64_t>(cell));
  const double span =
      node.is_real() ? node.reals().high - node.reals().low : static_cast<double>(node.range.bound);
  return span < 0x1p31 ? span / 4 : std::max(std::fabs(value) / 2, 1.0);
}

}  // namespace

Climber::Climber(std::uint64_t seed)
    : rng_(seed), mutator_(rng_.word(), no_hints_, most_climbed_values) {}

bool Climber::take_step(Aim& aim) {
  aim.lines.resize(proposal_.cells.size());
  for (std::size_t tries = std::min<std::size_t>(2 * aim.lines.size(), 64); tries > 0; --tries) {
    aim.cell %= aim.lines.size();
    if (const Node* const node = quantity_at(proposal_, aim.cell)) {
      Line& line = aim.lines[aim.cell];
      Cell& cell = proposal_.cells[aim.cell];
      if (line.stride == 0) line.stride = first_stride(*node, cell);
      has_jumped_ = aim.jump != 0;
      moved_ = shift(*node, cell, has_jumped_ ? std::exchange(aim.jump, 0) : line.stride);
      if (moved_ != 0 && std::isfinite(moved_)) return true;
      cell = aim.best.cells[aim.cell];
      line.stride = -line.stride;
    }
    ++aim.cell;
  }
  return false;
}

SampleView Climber::propose() {
  move_ = none;
  if (aims_.empty()) return {};
  Aim& aim = aims_[++turn_ % aims_.size()];
  proposal_.assign(aim.best.view());
  const bool has_lists = std::ranges::any_of(aim.best.nodes, [](const Node& node) {
    return node.span == SpanKind::list && node.role != Node::Role::close;
  });
  const double total = aim.gains[step] + aim.gains[mutation];
  const double by_gain = total > 0 && std::isfinite(total) ? aim.gains[step] / total : 0.5;
  const double share = std::clamp(by_gain, has_lists ? 0.1 : 0.75, 0.9);
  const bool steps = aim.jump != 0 || static_cast<double>(rng_.up_to(999)) < 1000 * share;
  move_ = steps && take_step(aim) ? step : mutation;
  if (move_ == mutation) mutator_.mutate(proposal_);
  return proposal_.view();
}

void Climber::judge_step(Aim& aim, double score) {
  Line& line = aim.lines[aim.cell];
  const bool has_gained = score > aim.score;
  if (has_jumped_) {
    ++aim.cell;
    return;
  }
  // A score below zero is most often a distance, and a straight line tells where that ends.
  if (score < 0 && aim.score < 0 && score != aim.score && line.hits + line.misses == 0) {
    const double jump = std::max(score, aim.score) / (aim.score - score) * moved_;
    aim.jump = std::isfinite(jump) ? jump : 0;
  }
  if (has_gained) {
    line.misses = 0;
    if (++line.hits >= 2) line.stride *= 2;
    return;
  }
  line.hits = 0;
  line.stride = -line.stride;
  if (++line.misses < 2) return;
  line.misses = 0;
  line.stride /= 3;
  ++aim.cell;
}

void Climber::learn(const Sample& sample, std::span<const Scoreboard::Score> scores) {
  const Move move = std::exchange(move_, none);
  const std::size_t moved_for = aims_.empty() ? 0 : turn_ % aims_.size();
  for (const Scoreboard::Score& score : scores) {
    const auto aim = std::ranges::find_if(
        aims_, [&](const Aim& known) { return is_same_place(known.place, score.place); });
    if (aim == aims_.end()) {
      if (aims_.size() < Scoreboard::most_aims) aims_.push_back({score.place, score.value, sample});
      continue;
    }
    const bool was_aimed_at = move != none && &*aim == &aims_[moved_for];
    const bool has_stepped = was_aimed_at && move == step;
    if (has_stepped) judge_step(*aim, score.value);
    if (was_aimed_at) {
      aim->gains[move] = aim->gains[move] / 2 + std::max(score.value - aim->score, 0.0);
    }
    // An equal score is taken too, to get across a plateau.
    if (score.value < aim->score || (score.value == aim->score && has_stepped)) continue;
    if (!has_stepped) aim->jump = 0;
    if (sample.cells.size() != aim->best.cells.size()) aim->lines.clear();
    aim->score = score.value;
    aim->best = sample;
  }
}

}  // namespace assay::detail
