#include "scores.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "assay/property/check.hpp"

namespace assay::detail {
namespace {

constinit std::atomic<Scoreboard*> innermost_scoreboard = nullptr;

}  // namespace

Scoreboard::Scoreboard() : outer_(innermost_scoreboard.exchange(this)) {}

Scoreboard::~Scoreboard() { innermost_scoreboard = outer_; }

void Scoreboard::add(double value, Position place) {
  const std::lock_guard lock(mutex_);
  for (Score& score : std::span(scores_).first(size_)) {
    if (!is_same_place(score.place, place)) continue;
    score.value = std::max(score.value, value);
    return;
  }
  if (size_ < scores_.size()) scores_[size_++] = {place, value};
}

void add_score(double score, Position place) {
  Scoreboard* const board = innermost_scoreboard;
  if (board != nullptr && !std::isnan(score)) board->add(score, place);
}

}  // namespace assay::detail
