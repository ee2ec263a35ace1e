// The passes that work on the shape of a case, as its spans give it: subtrees and alternatives.
#include <algorithm>

#include "passes.hpp"

namespace assay::detail {
namespace {

/// Exchanges two parts, of which `first` is the earlier, if that is simpler.
bool try_swap(Shrinker& shrinker, const Outline& outline, const Part& first, const Part& second) {
  std::vector<std::uint64_t> swapped;
  for (const Part& part : {second, Part{first.end, second.begin}, first}) {
    std::ranges::copy(outline.values_of(part), std::back_inserter(swapped));
  }
  return swapped < outline.values_of({first.begin, second.end}) &&
         shrinker.improves(Edit(outline).swap(first, second));
}

}  // namespace

void hoist_descendant(Shrinker& shrinker, const Outline& outline, const Span& span) {
  if (&span == &outline.spans.front() || span.kind == SpanKind::item) return;
  const bool only_nearest = outline.draws.size() > 40;
  std::size_t nearest_end = 0;
  for (const Span* inner = &span + 1; inner <= &outline.spans.back(); ++inner) {
    if (inner->begin >= span.end) return;
    if (inner->label != span.label || (only_nearest && inner->begin < nearest_end)) continue;
    nearest_end = inner->end;
    Edit edit(outline);
    edit.remove({span.begin, inner->begin}).remove({inner->end, span.end});
    if (shrinker.improves(edit)) return;
  }
}

void swap_with_later_span(Shrinker& shrinker, const Outline& outline, const Span& span) {
  for (const Span& other : outline.spans) {
    if (other.begin < span.end || other.label != span.label || other.size() == 0) continue;
    if (try_swap(shrinker, outline, span, other)) return;
  }
}

// What followed the later alternative means something else after an earlier one.
void try_earlier_alternatives(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  const TraceToken& token = outline.tokens[at];
  if (!could_steer(token) && token.kind != DrawKind::alternative) return;
  const Part rest = {at + 1, outline.span_around(at).end};
  const auto following = outline.draws_of(rest);

  for (std::uint64_t earlier = 0; earlier < token.value; ++earlier) {
    const auto lowered = [&] { return std::move(Edit(outline).set(at, earlier)); };
    if (shrinker.improves(lowered()) || shrinker.improves(lowered().zero(rest))) return;
    // The earlier alternative may draw one less, or want another small value.
    for (const std::size_t next : following.first(std::min<std::size_t>(following.size(), 3))) {
      if (shrinker.improves(lowered().remove({next, next + 1}))) return;
      for (const std::uint64_t draw : {0U, 1U, 2U}) {
        if (shrinker.improves(lowered().set(next, draw))) return;
      }
    }
  }
}

}  // namespace assay::detail
