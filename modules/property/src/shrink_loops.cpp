// The passes for generators that loop or recurse by plain calls, and so open no spans. Where such a
// generator makes a draw like an earlier one, it may have started anew on an item or a subtree.
#include <algorithm>

#include "passes.hpp"

namespace assay::detail {
namespace {

/// The draw at `at` and its later siblings.
std::span<const Part> siblings_from(const Outline& outline, std::size_t at) {
  const std::vector<Part>& all = outline.span_around(at).children;
  return {std::ranges::lower_bound(all, at, {}, &Part::begin), all.end()};
}

/// Whether an item or a subtree could start at `at`: it steers, or is the first of a span in which
/// something soon does.
bool could_start(const Outline& outline, std::size_t at) {
  if (could_steer(outline.tokens[at])) return true;
  const std::vector<Part>& all = outline.span_around(at).children;
  const auto steers = [&](const Part& part) { return could_steer(outline.tokens[part.begin]); };
  return all.front().begin == at &&
         std::any_of(all.begin(), all.begin() + std::min<std::ptrdiff_t>(std::ssize(all), 4L),
                     steers);
}

/// Where the generator may have started anew on what it started at `at`, and then its end.
std::vector<std::size_t> restarts(const Outline& outline, std::size_t at) {
  std::vector<std::size_t> places;
  if (!could_start(outline, at)) return places;
  const auto siblings = siblings_from(outline, at);
  for (const Part& later : siblings.subspan(1)) {
    if (outline.alike(at, later.begin)) places.push_back(later.begin);
  }
  if (!places.empty()) places.push_back(siblings.back().end);
  return places;
}

/// Deletes `run`, and adds or takes away zeros where some later sibling starts.
bool delete_and_pad(Shrinker& shrinker, const Outline& outline, const Part& run,
                    std::span<const Part> siblings) {
  for (const Part& sibling : siblings) {
    const TraceToken& token = outline.tokens[sibling.begin];
    if (sibling.begin <= run.end || !could_steer(token)) continue;
    if (token.value == 0) {
      if (shrinker.improves(Edit(outline).remove(run).remove(sibling))) return true;
      continue;
    }
    for (const std::size_t zeros : {1U, 2U}) {
      Edit edit(outline);
      edit.remove(run).replace({sibling.begin, sibling.begin}, Trace(zeros));
      if (shrinker.improves(edit)) return true;
    }
  }
  return false;
}

}  // namespace

// The draws from one restart to another are whole items, or lead from a subtree to a descendant.
void delete_run(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  const std::vector<std::size_t> places = restarts(outline, at);
  // From the first draw all are tried. From others: the far half, quarter, ..., and the nearest
  // few.
  const bool is_first = outline.span_around(at).children.front().begin == at;
  const std::size_t few = is_first ? 64 : 8;
  for (std::size_t count = places.size(); count > 0;) {
    if (shrinker.improves(Edit(outline).remove({at, places[count - 1]}))) return;
    count = count > few ? std::max(count / 2, few) : count - 1;
  }
}

// A subtree that moves up leaves draws of its old parent behind it. And under a depth limit, its
// leaves must now say that they are leaves.
void delete_run_and_realign(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  const std::vector<std::size_t> places = restarts(outline, at);
  for (std::size_t index = 0; index + 1 < places.size() && index < 4; ++index) {
    const Part run = {at, places[index]};
    if (shrinker.improves(Edit(outline).remove(run).reserve({run.end, places.back()})) ||
        delete_and_pad(shrinker, outline, run, siblings_from(outline, at))) {
      return;
    }
  }
}

}  // namespace assay::detail
