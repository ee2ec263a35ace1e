// Which variables move which comparison, and mending what changing one has broken.
#include <algorithm>

#include "study.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_probed = 96;

std::size_t bits_of(const Operands& operands) {
  return 8 * std::clamp<std::size_t>(operands.width, 1, 8);
}

/// A position near the variable's own, and for a wide one also some further off: a quotient or a
/// shift hides a small step.
std::vector<std::uint64_t> positions_to_probe(const Variable& variable) {
  const auto away = [&](std::uint64_t step) {
    return step <= variable.bound - variable.position
               ? variable.position + step
               : variable.position - std::min(step, variable.position);
  };
  if (variable.is_real()) {
    const double value = variable.real_at(variable.position);
    return {variable.position_of(value * 1.001 + (value < 0 ? -0.25 : 0.25))
                .value_or(away(variable.bound / 64))};
  }
  if (variable.bound <= 0xFFFF || variable.kind != Variable::Kind::integer) return {away(1)};
  return {away(1), away(std::min<std::uint64_t>(variable.bound / 64, 0x1234567))};
}

}  // namespace

std::optional<std::uint64_t> Study::Influence::slope(const Reading& from) const {
  const bool is_up = probed.position == variable.position + 1;
  if (variable.is_real() || (!is_up && probed.position + 1 != variable.position))
    return std::nullopt;
  return negated_if(!is_up, probed.reading.difference - from.difference);
}

bool Study::mend(const Target& guard, const Comparison& broken, const Variable& changed) {
  const Operands now(broken);
  // A sum that is stored in the input is put there anew.
  if (now.kind == Comparison::Kind::integers) {
    std::vector<Variable> variables;
    for (const Influence& influence : guard.influences) {
      if (!influence.variable.moves_others() && !changed.moves_others())
        variables.push_back(
            variable_of_cell(edited_.view(), influence.variable.node, influence.variable.at));
    }
    if (changed.moves_others()) variables = variables_of(edited_.view());
    for (const Substitution& edit :
         substitutions_for(now, edited_.view(), variables, runner_.rng(), 4)) {
      if (edit.variable.overlaps(changed) || edit.variable.kind == Variable::Kind::length) continue;
      edit.apply(edited_);
      return true;
    }
  }
  if (changed.moves_others()) return false;
  // A wide variable that is the only influence is moved on to where the guard holds again.
  for (auto influence = guard.influences.rbegin(); influence != guard.influences.rend();
       ++influence) {
    if (influence->variable.moves_others() ||
        (influence->variable.overlaps(changed) && guard.influences.size() > 1))
      continue;
    const Variable variable =
        variable_of_cell(edited_.view(), influence->variable.node, influence->variable.at);
    const auto slope = influence->slope(guard.operands.reading);
    const auto root =
        slope ? root_of_line({variable.position, now.reading}, *slope, bits_of(now), variable.bound)
              : std::nullopt;
    if (!root) continue;
    move_to(edited_, variable, *root);
    return true;
  }
  return false;
}

std::span<const Comparison> Study::trace_mended(const Variable& changed, std::uint32_t site) {
  if (!mends_) return runner_.trace(edited_.view(), site);
  for (int mended = 0;; ++mended) {
    const auto trace = runner_.trace(edited_.view());
    if (mended == 3) return trace;
    // The guards are in the order of the trace, backwards.
    const Comparison* broken = nullptr;
    const auto guard = std::find_if(guards_.rbegin(), guards_.rend(), [&](const Target& one) {
      broken = find_same(trace, one.operands);
      return broken != nullptr && !has_equal_operands(*broken);
    });
    if (guard == guards_.rend() || !mend(*guard, *broken, changed)) return trace;
  }
}

std::optional<Reading> Study::read_edited(const Operands& operands, const Variable& changed) {
  const Comparison* const found = find_same(trace_mended(changed, operands.site), operands);
  return found != nullptr ? std::optional(operands.read(*found)) : std::nullopt;
}

std::optional<Reading> Study::read_with(const Operands& operands, const Variable& variable,
                                        std::uint64_t to) {
  edited_ = base_;
  move_to(edited_, variable, to);
  return read_edited(operands, variable);
}

std::vector<Variable> Study::variables_to_probe() {
  std::vector<Variable> chosen;
  for (std::size_t at = 0; at < variables_.size(); ++at) {
    const bool is_at_an_end = at < most_probed / 4 || variables_.size() - at <= most_probed / 4;
    if (variables_.size() <= most_probed || is_at_an_end ||
        runner_.rng().index(variables_.size()) < most_probed / 2)
      chosen.push_back(variables_[at]);
  }
  return chosen;
}

void Study::probe_variable(const Variable& variable, bool mends) {
  for (const std::uint64_t position : positions_to_probe(variable)) {
    edited_ = base_;
    move_to(edited_, variable, position);
    const auto trace = trace_mended(variable, Probe::every_site);
    for (auto* targets : {&open_, &guards_}) {
      if (mends && targets == &guards_) continue;
      for (Target& target : *targets) {
        const bool is_known =
            std::ranges::any_of(target.influences, [&](const Influence& influence) {
              return influence.variable.kind == variable.kind &&
                     influence.variable.overlaps(variable);
            });
        const Comparison* const found = is_known ? nullptr : find_same(trace, target.operands);
        if (found == nullptr) continue;
        const Reading reading = target.operands.read(*found);
        const Reading& before = target.operands.reading;
        if (reading.gap != before.gap || reading.difference != before.difference)
          target.influences.push_back({variable, {position, reading}});
      }
    }
  }
}

void Study::find_influences() {
  for (const Variable& variable : variables_to_probe()) {
    if (!is_spent()) probe_variable(variable, false);
  }
  std::erase_if(guards_, [](const Target& guard) {
    const auto values = std::ranges::count_if(guard.influences, [](const Influence& influence) {
      return !influence.variable.moves_others();
    });
    return values == 0 || (values == 1 && guard.influences.back().variable.bound <= 0xFFFF);
  });
  mends_ = !guards_.empty();
  // What lies behind a guard is seen only while that holds.
  std::vector<Variable> hidden;
  for (const Target& guard : guards_) {
    for (const Influence& influence : guard.influences) {
      const auto is_it = [&](const Variable& variable) {
        return variable.kind == influence.variable.kind && variable.overlaps(influence.variable);
      };
      if (std::ranges::none_of(hidden, is_it)) hidden.push_back(influence.variable);
    }
  }
  for (const Variable& variable : hidden) {
    if (!is_spent()) probe_variable(variable, true);
  }
}

// Bytes that lie side by side, and move one comparison, may be one number.
void Study::add_fields(Target& target) {
  std::vector<Variable> bytes;
  for (const Influence& influence : target.influences) {
    const Node& node = base_.nodes[influence.variable.node];
    if (influence.variable.kind == Variable::Kind::integer && node.is_textual())
      bytes.push_back(influence.variable);
  }
  if (bytes.size() < 2 || bytes.size() > 8 || bytes.front().node != bytes.back().node ||
      bytes.back().at + 1 - bytes.front().at != bytes.size()) {
    return;
  }
  for (const bool is_big_endian : {false, true}) {
    const Variable field =
        variable_of_field(base_.view(), bytes[0].node, bytes[0].at, bytes.size(), is_big_endian);
    const std::uint64_t position = positions_to_probe(field).front();
    if (const auto reading = read_with(target.operands, field, position))
      target.influences.insert(target.influences.begin(), {field, {position, *reading}});
  }
}

}  // namespace assay::detail
