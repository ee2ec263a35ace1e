// The passes that work on the shape of a case: subtrees, alternatives, and runs of draws that a
// generator made without opening a span.
#include <algorithm>
#include <map>

#include "shrinker.hpp"

namespace assay::detail {
namespace {

using Span = Outline::Span;

/// Whether the draw could decide what is drawn after it.
bool could_steer(const TraceToken& token) {
  return token.is_draw() && token.range.bound < 16 && token.kind != DrawKind::sign &&
         token.kind != DrawKind::length;
}

/// Where a generator may have started anew on what it started at the child `first`: at each later
/// child that is alike, and at the end.
std::vector<std::size_t> restarts(const Outline& outline, const Span& span, std::size_t first) {
  std::vector<std::size_t> places;
  for (std::size_t later = first + 1; later < span.children.size(); ++later) {
    const std::size_t at = span.children[later].begin;
    if (outline.alike(span.children[first].begin, at)) places.push_back(at);
  }
  if (!places.empty()) places.push_back(span.children.back().end);
  return places;
}

bool is_swap_simpler(const Outline& outline, const Part& first, const Part& second) {
  std::vector<std::uint64_t> swapped;
  for (const Part& part : {second, Part{first.end, second.begin}, first}) {
    const std::vector<std::uint64_t> values = outline.values_of(part);
    swapped.insert(swapped.end(), values.begin(), values.end());
  }
  return swapped < outline.values_of({first.begin, second.end});
}

bool try_swap(Shrinker& shrinker, const Outline& outline, const Part& first, const Part& second) {
  return is_swap_simpler(outline, first, second) &&
         shrinker.consider(Edit(outline).swap(first, second));
}

/// Sorts parts that lie in order and apart.
bool try_sort(Shrinker& shrinker, const Outline& outline, const std::vector<Part>& parts) {
  using Keyed = std::pair<std::vector<std::uint64_t>, std::size_t>;
  std::vector<Keyed> order;
  for (const Part& part : parts) order.emplace_back(outline.values_of(part), order.size());
  if (std::is_sorted(order.begin(), order.end())) return false;
  std::sort(order.begin(), order.end());

  Trace sorted;
  const TraceToken* const tokens = outline.tokens.data();
  for (std::size_t place = 0; place < parts.size(); ++place) {
    const Part& moved = parts[order[place].second];
    if (place > 0)
      sorted.insert(sorted.end(), tokens + parts[place - 1].end, tokens + parts[place].begin);
    sorted.insert(sorted.end(), tokens + moved.begin, tokens + moved.end);
  }
  return shrinker.consider(Edit(outline).replace({parts.front().begin, parts.back().end}, sorted));
}

/// Exchanges neighbouring runs of a span's children, as the subtrees of an unmarked tree are.
bool swap_runs(Shrinker& shrinker, const Outline& outline, const Span& span) {
  for (std::size_t first = 0; first < span.children.size(); ++first) {
    const std::size_t begin = span.children[first].begin;
    if (!could_steer(outline.tokens[begin])) continue;
    const std::vector<std::size_t> places = restarts(outline, span, first);
    for (std::size_t middle = 0; middle < places.size() && places.size() <= 16; ++middle) {
      for (std::size_t end = middle + 1; end < places.size(); ++end) {
        if (try_swap(shrinker, outline, {begin, places[middle]}, {places[middle], places[end]})) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

void hoist_descendants(Shrinker& shrinker) {
  shrinker.for_each(span_count, [&](const Outline& outline, std::size_t index) {
    const Span& span = outline.spans[index];
    if (index == 0 || span.kind == SpanKind::item) return;
    const bool small = outline.draws.size() <= 40;
    std::size_t nearest_end = 0;
    for (std::size_t inner = index + 1;
         inner < outline.spans.size() && outline.spans[inner].begin < span.end; ++inner) {
      const Span& descendant = outline.spans[inner];
      if (descendant.label != span.label || (!small && descendant.begin < nearest_end)) continue;
      nearest_end = descendant.end;
      Edit edit(outline);
      edit.remove({span.begin, descendant.begin}).remove({descendant.end, span.end});
      if (shrinker.consider(edit)) return;
    }
  });
}

void zero_spans(Shrinker& shrinker) {
  shrinker.for_each(span_count, [&](const Outline& outline, std::size_t index) {
    const Span& span = outline.spans[index];
    const bool is_one_draw = span.children.size() == 1 && span.children[0].size() == 1;
    if (!is_one_draw && !outline.is_zero(span)) shrinker.consider(Edit(outline).zero(span));
  });
}

// In a loop or a recursion that opens no spans, the draws from one restart to another are whole
// items, or lead from a subtree to one of its descendants.
void delete_runs(Shrinker& shrinker) {
  for (std::size_t index = 0; index < shrinker.best()->spans.size(); ++index) {
    for (std::size_t first = 0;;) {
      const auto outline = shrinker.best();
      if (index >= outline->spans.size()) return;
      const Span& span = outline->spans[index];
      if (span.kind == SpanKind::list || first >= span.children.size()) break;
      const std::size_t begin = span.children[first].begin;
      const TraceToken& token = outline->tokens[begin];
      const auto places =
          could_steer(token) ? restarts(*outline, span, first) : std::vector<std::size_t>();

      // In a long span: the far half, quarter and so on, and then the nearest few.
      std::size_t count = places.size();
      while (count > 0 && !shrinker.consider(Edit(*outline).remove({begin, places[count - 1]}))) {
        count = count > 8 && first > 0 ? std::max<std::size_t>(count / 2, 8) : count - 1;
      }
      if (count == 0) ++first;
    }
  }
}

void sort_siblings(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    try_sort(shrinker, outline, outline.lists[index].items);
  });
  shrinker.for_each(span_count, [&](const Outline& outline, std::size_t index) {
    std::map<Label, std::size_t> group_of;
    std::vector<std::vector<Part>> groups;
    for (const Part& child : outline.spans[index].children) {
      const TraceToken& token = outline.tokens[child.begin];
      if (token.is_draw() && token.kind != DrawKind::number) continue;
      const auto [found, is_new] =
          group_of.emplace(token.is_draw() ? token.range.bound : token.value, groups.size());
      if (is_new) groups.emplace_back();
      groups[found->second].push_back(child);
    }
    for (const std::vector<Part>& group : groups) {
      if (try_sort(shrinker, outline, group)) return;
    }
  });
}

void swap_parts(Shrinker& shrinker) {
  if (shrinker.best()->draws.size() > 200) return;
  shrinker.for_each(span_count, [&](const Outline& outline, std::size_t index) {
    const Span& span = outline.spans[index];
    if (swap_runs(shrinker, outline, span) || index == 0) return;
    for (std::size_t later = index + 1; later < outline.spans.size(); ++later) {
      const Span& other = outline.spans[later];
      if (other.begin < span.end || other.label != span.label) continue;
      if (try_swap(shrinker, outline, span, other)) return;
    }
  });
}

// What followed the later alternative means something else after an earlier one.
void try_earlier_alternatives(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t at = outline.draws[index];
    if (!could_steer(outline.tokens[at]) && outline.tokens[at].kind != DrawKind::alternative)
      return;
    const Part rest = {at + 1, outline.span_around(at).end};
    std::vector<std::size_t> following = outline.draws_of(rest);
    following.resize(std::min<std::size_t>(following.size(), 3));

    for (std::uint64_t earlier = 0; earlier < outline.tokens[at].value; ++earlier) {
      const auto lowered = [&] { return std::move(Edit(outline).set(at, earlier)); };
      if (shrinker.consider(lowered()) || shrinker.consider(lowered().zero(rest))) return;
      for (const std::size_t next : following) {
        // The earlier alternative may draw one less, or want another small value.
        if (shrinker.consider(lowered().remove({next, next + 1})) ||
            shrinker.consider(lowered().set(next, outline.tokens[next].value == 0 ? 1 : 0))) {
          return;
        }
      }
    }
  });
}

// For a count whose items the outline does not know, as when they differ in shape.
void lower_count_and_delete(Shrinker& shrinker) {
  shrinker.for_each(span_count, [&](const Outline& outline, std::size_t index) {
    const std::vector<Part>& parts = outline.spans[index].children;
    for (std::size_t head = 0; head < parts.size(); ++head) {
      const std::size_t at = parts[head].begin;
      const TraceToken& token = outline.tokens[at];
      if (!token.is_draw() || token.kind != DrawKind::number || token.value == 0 ||
          number_of(token) >= parts.size() - head) {
        continue;
      }
      for (std::size_t width = 1; width <= 4 && width < parts.size() - head; ++width) {
        for (std::size_t first = head + 1; first + width < parts.size(); ++first) {
          if (!outline.alike(parts[first].begin, parts[first + width].begin)) continue;
          Edit edit(outline);
          edit.add(at, ~std::uint64_t{0}).remove({parts[first].begin, parts[first + width].begin});
          if (shrinker.consider(edit)) return;
        }
      }
    }
  });
}

}  // namespace assay::detail
