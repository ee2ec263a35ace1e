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

/// Lowers the count at the head of `parts`, and deletes `width` neighbours among the rest.
bool delete_row(Shrinker& shrinker, const Outline& outline, std::span<const Part> parts,
                std::size_t width) {
  for (std::size_t first = 1; first + width < parts.size(); ++first) {
    const Part row = {parts[first].begin, parts[first + width].begin};
    if (outline.alike(row.begin, row.end) &&
        shrinker.improves(Edit(outline).add(parts[0].begin, ~std::uint64_t{0}).remove(row))) {
      return true;
    }
  }
  return false;
}

/// Lowers the count at the head of `parts`, and deletes one in every `count` of the rest.
bool delete_column(Shrinker& shrinker, const Outline& outline, std::span<const Part> parts,
                   std::size_t count) {
  for (std::size_t first = 1; first <= count + 1; ++first) {
    Edit edit(outline);
    for (std::size_t cell = first; cell < parts.size(); cell += count) edit.remove(parts[cell]);
    if (shrinker.improves(edit.add(parts[0].begin, ~std::uint64_t{0}))) return true;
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

// Neighbouring runs may be the subtrees of one node.
void swap_runs(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  const std::vector<std::size_t> places = restarts(outline, at);
  for (std::size_t middle = 0; middle < places.size() && places.size() <= 16; ++middle) {
    for (std::size_t end = middle + 1; end < places.size(); ++end) {
      if (try_swap(shrinker, outline, {at, places[middle]}, {places[middle], places[end]})) return;
    }
  }
}

// For a count whose items the outline does not know: they differ in shape, or are a grid's.
void lower_count_and_delete(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  const TraceToken& token = outline.tokens[at];
  const auto parts = siblings_from(outline, at);
  const std::uint64_t count = number_of(token);
  if (token.kind != DrawKind::number || token.value == 0 || count == 0 || count >= parts.size()) {
    return;
  }
  if (delete_column(shrinker, outline, parts, count)) return;
  const std::size_t widest = std::max<std::size_t>(4, parts.size() / count);
  for (std::size_t width = 1; width <= widest; ++width) {
    if (delete_row(shrinker, outline, parts, width)) return;
  }
}

}  // namespace assay::detail
