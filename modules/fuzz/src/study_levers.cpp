// Which knobs move which comparison, and mending what turning one has broken.
#include <algorithm>

#include "study.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_probed = 96;

std::size_t bits_of(const Operands& operands) {
  return 8 * std::clamp<std::size_t>(operands.width, 1, 8);
}

/// A position near the knob's own, and for a wide one also some further off: a quotient or a shift
/// hides a small step.
std::vector<std::uint64_t> positions_to_probe(const Knob& knob) {
  const auto away = [&](std::uint64_t step) {
    return step <= knob.bound - knob.position ? knob.position + step
                                              : knob.position - std::min(step, knob.position);
  };
  if (knob.is_real()) {
    const double value = knob.real_at(knob.position);
    return {knob.position_of(value * 1.001 + (value < 0 ? -0.25 : 0.25))
                .value_or(away(knob.bound / 64))};
  }
  if (knob.bound <= 0xFFFF || knob.kind != Knob::Kind::integer) return {away(1)};
  return {away(1), away(std::min<std::uint64_t>(knob.bound / 64, 0x1234567))};
}

}  // namespace

std::optional<std::uint64_t> Study::Lever::slope(const Reading& from) const {
  const bool is_up = probed.position == knob.position + 1;
  if (knob.is_real() || (!is_up && probed.position + 1 != knob.position)) return std::nullopt;
  return negated_if(!is_up, probed.reading.difference - from.difference);
}

bool Study::mend(const Target& guard, const Comparison& broken, const Knob& turned) {
  const Operands now(broken);
  // A sum that is stored in the input is put there anew.
  if (now.kind == Comparison::Kind::integers) {
    std::vector<Knob> knobs;
    for (const Lever& lever : guard.levers) {
      if (!lever.knob.moves_others() && !turned.moves_others())
        knobs.push_back(knob_of_cell(edited_.view(), lever.knob.node, lever.knob.at));
    }
    if (turned.moves_others()) knobs = knobs_of(edited_.view());
    for (const Substitution& edit :
         substitutions_for(now, edited_.view(), knobs, bench_.dice(), 4)) {
      if (edit.knob.overlaps(turned) || edit.knob.kind == Knob::Kind::length) continue;
      edit.apply(edited_);
      return true;
    }
  }
  if (turned.moves_others()) return false;
  // A wide knob that is the only lever is moved on to where the guard holds again.
  for (auto lever = guard.levers.rbegin(); lever != guard.levers.rend(); ++lever) {
    if (lever->knob.moves_others() || (lever->knob.overlaps(turned) && guard.levers.size() > 1))
      continue;
    const Knob knob = knob_of_cell(edited_.view(), lever->knob.node, lever->knob.at);
    const auto slope = lever->slope(guard.operands.reading);
    const auto root =
        slope ? root_of_line({knob.position, now.reading}, *slope, bits_of(now), knob.bound)
              : std::nullopt;
    if (!root) continue;
    turn(edited_, knob, *root);
    return true;
  }
  return false;
}

std::span<const Comparison> Study::trace_mended(const Knob& turned, std::uint32_t site) {
  if (!mends_) return bench_.trace(edited_.view(), site);
  for (int mended = 0;; ++mended) {
    const auto trace = bench_.trace(edited_.view());
    if (mended == 3) return trace;
    // The guards are in the order of the trace, backwards.
    const Comparison* broken = nullptr;
    const auto guard = std::find_if(guards_.rbegin(), guards_.rend(), [&](const Target& one) {
      broken = find_same(trace, one.operands);
      return broken != nullptr && !has_equal_operands(*broken);
    });
    if (guard == guards_.rend() || !mend(*guard, *broken, turned)) return trace;
  }
}

std::optional<Reading> Study::read_edited(const Operands& operands, const Knob& turned) {
  const Comparison* const found = find_same(trace_mended(turned, operands.site), operands);
  return found != nullptr ? std::optional(operands.read(*found)) : std::nullopt;
}

std::optional<Reading> Study::read_turned(const Operands& operands, const Knob& knob,
                                          std::uint64_t to) {
  edited_ = base_;
  turn(edited_, knob, to);
  return read_edited(operands, knob);
}

std::vector<Knob> Study::knobs_to_probe() {
  std::vector<Knob> chosen;
  for (std::size_t at = 0; at < knobs_.size(); ++at) {
    const bool is_at_an_end = at < most_probed / 4 || knobs_.size() - at <= most_probed / 4;
    if (knobs_.size() <= most_probed || is_at_an_end ||
        bench_.dice().index(knobs_.size()) < most_probed / 2)
      chosen.push_back(knobs_[at]);
  }
  return chosen;
}

void Study::probe_knob(const Knob& knob, bool mends) {
  for (const std::uint64_t position : positions_to_probe(knob)) {
    edited_ = base_;
    turn(edited_, knob, position);
    const auto trace = trace_mended(knob, Probe::every_site);
    for (auto* targets : {&open_, &guards_}) {
      if (mends && targets == &guards_) continue;
      for (Target& target : *targets) {
        const bool is_known = std::ranges::any_of(target.levers, [&](const Lever& lever) {
          return lever.knob.kind == knob.kind && lever.knob.overlaps(knob);
        });
        const Comparison* const found = is_known ? nullptr : find_same(trace, target.operands);
        if (found == nullptr) continue;
        const Reading reading = target.operands.read(*found);
        const Reading& before = target.operands.reading;
        if (reading.gap != before.gap || reading.difference != before.difference)
          target.levers.push_back({knob, {position, reading}});
      }
    }
  }
}

void Study::find_levers() {
  for (const Knob& knob : knobs_to_probe()) {
    if (!is_spent()) probe_knob(knob, false);
  }
  std::erase_if(guards_, [](const Target& guard) {
    const auto values = std::ranges::count_if(
        guard.levers, [](const Lever& lever) { return !lever.knob.moves_others(); });
    return values == 0 || (values == 1 && guard.levers.back().knob.bound <= 0xFFFF);
  });
  mends_ = !guards_.empty();
  // What lies behind a guard is seen only while that holds.
  std::vector<Knob> hidden;
  for (const Target& guard : guards_) {
    for (const Lever& lever : guard.levers) {
      const auto is_it = [&](const Knob& knob) {
        return knob.kind == lever.knob.kind && knob.overlaps(lever.knob);
      };
      if (std::ranges::none_of(hidden, is_it)) hidden.push_back(lever.knob);
    }
  }
  for (const Knob& knob : hidden) {
    if (!is_spent()) probe_knob(knob, true);
  }
}

// Bytes that lie side by side, and move one comparison, may be one number.
void Study::add_fields(Target& target) {
  std::vector<Knob> bytes;
  for (const Lever& lever : target.levers) {
    const Node& node = base_.nodes[lever.knob.node];
    if (lever.knob.kind == Knob::Kind::integer && node.is_textual()) bytes.push_back(lever.knob);
  }
  if (bytes.size() < 2 || bytes.size() > 8 || bytes.front().node != bytes.back().node ||
      bytes.back().at + 1 - bytes.front().at != bytes.size()) {
    return;
  }
  for (const bool is_big_endian : {false, true}) {
    const Knob field =
        knob_of_field(base_.view(), bytes[0].node, bytes[0].at, bytes.size(), is_big_endian);
    const std::uint64_t position = positions_to_probe(field).front();
    if (const auto reading = read_turned(target.operands, field, position))
      target.levers.insert(target.levers.begin(), {field, {position, *reading}});
  }
}

}  // namespace assay::detail
