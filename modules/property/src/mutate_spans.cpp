// Changes to the parts of a value: the items of a list, or what a generator's own loop has drawn.
#include <algorithm>

#include "mutator.hpp"
#include "weights.hpp"

namespace assay::detail {
namespace {

enum class SpanChange { insert, erase, repeat, copy, overwrite, borrow, swap, replace };

constexpr auto span_changes = weighted<16, SpanChange>({{SpanChange::insert, 4},
                                                        {SpanChange::erase, 2},
                                                        {SpanChange::repeat, 3},
                                                        {SpanChange::copy, 2},
                                                        {SpanChange::overwrite, 1},
                                                        {SpanChange::borrow, 2},
                                                        {SpanChange::swap, 1},
                                                        {SpanChange::replace, 1}});

/// Where each child of the span at `node` begins, and then where the last ends.
void find_children(SampleView sample, std::size_t node, std::vector<std::size_t>& children) {
  children.assign(1, node + 1);
  while (sample.nodes[children.back()].role != Node::Role::close) {
    children.push_back(sample.end_of(children.back()));
  }
}

}  // namespace

std::size_t Mutator::room_for_nodes(const Sample& sample) const {
  // A value in a list has an item around it.
  return 3 * most_values_ - std::min(3 * most_values_, sample.nodes.size());
}

std::size_t Mutator::find_alike(SampleView from, const Node& like, std::size_t begin,
                                std::size_t end) {
  if (begin >= end) return 0;
  const std::size_t first = rng_.index(end - begin);
  for (std::size_t step = 0; step < end - begin; ++step) {
    const std::size_t at = begin + (first + step) % (end - begin);
    const Node& node = from.nodes[at];
    if (node.role == Node::Role::open && node.span == like.span && node.label == like.label)
      return at;
  }
  return 0;
}

void Mutator::replace_span(Sample& sample, std::size_t node) {
  const Node like = sample.nodes[node];
  const std::size_t end = sample.view().end_of(node);
  const std::uint64_t way = rng_.up_to(7);
  copy_.assign(sample.view());
  if (const std::size_t inner = way < 3 ? find_alike(copy_.view(), like, node + 1, end) : 0) {
    // A recursive value gets deeper by what lies around one of its own kind.
    const std::size_t inner_end = copy_.view().end_of(inner);
    const std::size_t room = room_for_nodes(sample);
    const std::size_t times = some_repeats(end - inner_end + inner - node, room);
    for (std::size_t left = times; left > 0; --left)
      sample.insert(end, copy_.view(), inner_end, end);
    for (std::size_t left = times; left > 0; --left) sample.insert(node, copy_.view(), node, inner);
    return;
  }
  SampleView from = way < 5 ? hints_.other_sample(rng_) : SampleView();
  if (from.nodes.empty()) from = copy_.view();
  const std::size_t found = way < 7 && node > 0 ? find_alike(from, like, 1, from.nodes.size()) : 0;
  if (found == 0 || room_for_nodes(sample) == 0) {
    // What a span lacks is drawn afresh.
    sample.erase(node + 1, end - 1);
  } else {
    sample.erase(node, end);
    sample.insert(node, from, found, from.end_of(found));
  }
}

void Mutator::change_span(Sample& sample, std::size_t node) {
  find_children(sample.view(), node, children_);
  const Node span = sample.nodes[node];
  const std::size_t count = children_.size() - 1;
  SpanChange change = rng_.among(span_changes);
  if (!span.is_list() && (count < 3 || change == SpanChange::insert || rng_.one_in(2))) {
    change = SpanChange::replace;
  } else if (count == 0 && change != SpanChange::borrow) {
    change = SpanChange::insert;
  }
  if (change == SpanChange::replace) return replace_span(sample, node);

  const Stretch stretch = some_stretch(count);
  const std::size_t begin = children_[stretch.at];
  const std::size_t end = children_[stretch.end()];
  const std::size_t gap = some_gap(count);
  const std::size_t room = room_for_nodes(sample);
  std::size_t items = count;
  if (change != SpanChange::insert && change != SpanChange::erase) copy_.assign(sample.view());
  switch (change) {
    case SpanChange::insert: {
      const std::array<Node, 2> empty = {
          {{.role = Node::Role::open, .span = SpanKind::item, .label = span.label}, {}}};
      for (std::size_t left = some_count(std::min<std::size_t>(room, 16)); left > 0;
           --left, ++items) {
        sample.insert(children_[gap], {empty, {}}, 0, empty.size());
      }
      break;
    }
    case SpanChange::erase:
      sample.erase(begin, end);
      items -= stretch.size;
      break;
    case SpanChange::repeat:
    case SpanChange::copy: {
      const bool is_copy = change == SpanChange::copy;
      std::size_t times = some_repeats(stretch.size, room * stretch.size / (end - begin));
      for (times = is_copy ? std::min<std::size_t>(times, 1) : times; times > 0; --times) {
        sample.insert(is_copy ? children_[gap] : begin, copy_.view(), begin, end);
        items += stretch.size;
      }
      break;
    }
    case SpanChange::overwrite: {
      const std::size_t model = rng_.index(count);
      if (stretch.size * (children_[model + 1] - children_[model]) > room + end - begin) break;
      sample.erase(begin, end);
      for (std::size_t left = stretch.size; left > 0; --left) {
        sample.insert(begin, copy_.view(), children_[model], children_[model + 1]);
      }
      break;
    }
    case SpanChange::borrow: {
      SampleView from = hints_.other_sample(rng_);
      if (from.nodes.empty()) from = copy_.view();
      const std::size_t found = find_alike(from, span, node == 0 ? 0 : 1, from.nodes.size());
      if (found == 0 && node > 0) break;
      const std::size_t at = children_[gap];
      find_children(from, found, children_);
      const Stretch taken = some_stretch(children_.size() - 1);
      if (children_[taken.end()] - children_[taken.at] > room) break;
      sample.insert(at, from, children_[taken.at], children_[taken.end()]);
      items += taken.size;
      break;
    }
    default:
      sample.erase(begin, end);
      const std::size_t place = children_[gap];
      sample.insert(place <= begin ? place : std::max(place, end) - (end - begin), copy_.view(),
                    begin, end);
  }
  if (span.is_list()) sample.nodes[node].count = items;
}

}  // namespace assay::detail
