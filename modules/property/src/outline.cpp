#include "outline.hpp"

#include <algorithm>

#include "assay/base/encoding.hpp"
#include "codes.hpp"

namespace assay::detail {

Outline::Outline(Trace trace) : tokens(std::move(trace)) {
  spans.push_back({{0, tokens.size()}, 0, SpanKind::value, {}});
  std::vector<std::size_t> open = {0};
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    TraceToken& token = tokens[at];
    if (token.is_draw()) {
      draws.push_back(at);
      spans[open.back()].children.push_back({at, at + 1});
    } else if (token.role == TraceToken::Role::open) {
      if (token.span == SpanKind::item) token.value = spans[open.back()].label;
      open.push_back(spans.size());
      spans.push_back(
          {{at, at}, token.value + (static_cast<Label>(token.span) << 56U), token.span, {}});
    } else {
      Span& span = spans[open.back()];
      span.end = at + 1;
      open.pop_back();
      spans[open.back()].children.push_back({span.begin, span.end});
    }
  }
  for (const Span& span : spans) {
    if (span.kind == SpanKind::list) {
      find_list(span);
      continue;
    }
    const std::size_t known = lists.size();
    find_counted_loops(span);
    if (lists.size() == known) find_fixed_loops(span);
  }
}

void Outline::find_list(const Span& span) {
  List list{.label = span.label, .end = span.end - 1};
  for (const Part& child : span.children) {
    if (tokens[child.begin].is_draw()) {
      list.count = child.begin;
    } else {
      list.items.push_back(child);
    }
  }
  if (!list.count) list.count = earlier_count(span.begin, list.items.size());
  lists.push_back(std::move(list));
}

std::optional<std::size_t> Outline::earlier_count(std::size_t before, std::size_t count) const {
  auto at = std::lower_bound(draws.begin(), draws.end(), before);
  for (int looked = 0; looked < 8 && at != draws.begin(); ++looked) {
    const TraceToken& token = tokens[*--at];
    if (token.kind == DrawKind::number && number_of(token) == count) return *at;
  }
  return std::nullopt;
}

// A generator's own loop opens no span. It shows as a count, and then that many runs that are
// alike.
void Outline::find_counted_loops(const Span& span) {
  const std::vector<Part>& parts = span.children;
  for (std::size_t head = 0; head + 1 < parts.size(); ++head) {
    const TraceToken& token = tokens[parts[head].begin];
    if (!token.is_draw() || token.kind != DrawKind::number || token.value == 0) continue;
    const std::uint64_t count = number_of(token);
    for (std::size_t period = 1; period <= 4 && count > 0; ++period) {
      if (count > (parts.size() - head - 1) / period ||
          alike(parts[head].begin, parts[head + period].begin))
        break;
      const auto last = static_cast<std::size_t>(head + count * period);
      std::size_t at = head + 1 + period;
      while (at <= last && alike(parts[at].begin, parts[at - period].begin)) ++at;
      if (at <= last) continue;

      List list{.label = token.range.bound, .count = parts[head].begin, .end = parts[last].end};
      for (at = head + 1; at <= last; at += period) {
        list.items.push_back({parts[at].begin, parts[at + period - 1].end});
      }
      lists.push_back(std::move(list));
      if (count > 1) break;
    }
  }
}

// An array, or a loop of a fixed length, is a long run of parts that are alike.
void Outline::find_fixed_loops(const Span& span) {
  const auto differ = [&](const Part& one, const Part& next) {
    return !alike(one.begin, next.begin);
  };
  for (auto first = span.children.begin(); first != span.children.end();) {
    auto end = std::adjacent_find(first, span.children.end(), differ);
    if (end != span.children.end()) ++end;
    if (end - first >= 8) lists.push_back({.items = {first, end}, .end = end[-1].end});
    first = end;
  }
}

bool Outline::alike(std::size_t first, std::size_t second) const {
  const TraceToken& one = tokens[first];
  const TraceToken& other = tokens[second];
  if (one.role != other.role) return false;
  if (!one.is_draw()) return one.value == other.value && one.span == other.span;
  return one.kind == other.kind && one.range.bound == other.range.bound &&
         one.range.origin == other.range.origin;
}

bool Outline::equal(const Part& first, const Part& second) const {
  const auto same = [](const TraceToken& one, const TraceToken& other) {
    return one.value == other.value;
  };
  return std::equal(tokens.data() + first.begin, tokens.data() + first.end,
                    tokens.data() + second.begin, tokens.data() + second.end, same);
}

bool Outline::is_zero(const Part& part) const {
  return std::none_of(tokens.data() + part.begin, tokens.data() + part.end,
                      [](const TraceToken& token) { return token.is_draw() && token.value != 0; });
}

std::span<const std::size_t> Outline::draws_of(const Part& part) const {
  return {std::lower_bound(draws.begin(), draws.end(), part.begin),
          std::lower_bound(draws.begin(), draws.end(), part.end)};
}

std::vector<std::uint64_t> Outline::values_of(const Part& part) const {
  std::vector<std::uint64_t> found;
  for (const std::size_t at : draws_of(part)) found.push_back(tokens[at].value);
  return found;
}

const Outline::Span& Outline::span_around(std::size_t at) const {
  auto span = std::partition_point(spans.begin(), spans.end(),
                                   [&](const Span& each) { return each.begin <= at; });
  while (!(--span)->holds(at)) {
  }
  return *span;
}

std::size_t Outline::spare(const List& list) const {
  if (!list.count) return 0;
  const std::uint64_t least = tokens[*list.count].range.origin;
  return least < list.items.size() ? list.items.size() - static_cast<std::size_t>(least) : 0;
}

std::pair<std::size_t, std::vector<std::uint64_t>> complexity(std::span<const TraceToken> tokens) {
  std::pair<std::size_t, std::vector<std::uint64_t>> found;
  for (const TraceToken& token : tokens) {
    if (!token.is_draw()) continue;
    found.first += is_wide_character(token) ? 1 + utf8_width(decode_character(token.value)) : 1;
    found.second.push_back(token.value);
  }
  return found;
}

Offset::Offset(const TraceToken& token)
    : negative(position_of(token.range, number_of(token)) < token.range.below),
      distance(negated_if(negative, number_of(token) - token.range.origin)) {}

}  // namespace assay::detail
