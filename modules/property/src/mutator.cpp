// Where a sample is changed, and changes to one value.
#include "mutator.hpp"

#include <algorithm>
#include <cmath>

#include "codes.hpp"

namespace assay::detail {

Mutator::Mutator(std::uint64_t seed, Hints& hints, std::size_t most_values)
    : rng_(seed), hints_(hints), most_values_(most_values) {}

void Mutator::mutate(Sample& sample) {
  distribution_.start(rng_.word(), Distribution::max_size);
  constexpr std::array<int, 8> changes = {1, 1, 1, 1, 2, 2, 3, 5};
  for (int left = rng_.among(changes); left > 0; --left) {
    const std::size_t at = pick_node(sample);
    const Node& node = sample.nodes[at];
    if (node.role == Node::Role::value) {
      sample.cells[node.first] = changed_cell(sample, node, sample.cells[node.first]);
    } else if (node.role == Node::Role::open) {
      change_span(sample, at);
    } else if (node.is_textual() && rng_.one_in(4)) {
      change_text(sample, at);
    } else {
      change_row(sample, at);
    }
  }
}

std::size_t Mutator::pick_node(const Sample& sample) {
  // Of a few places, the one that most can be done with wins.
  const auto appeal = [&](const Node& node) -> std::uint64_t {
    if (node.role == Node::Role::row) return 40 + std::min<std::size_t>(node.count, 64);
    if (node.is_list()) return 40 + std::min<std::size_t>(8 * node.count, 200);
    return node.role == Node::Role::value ? 24 : node.role == Node::Role::open ? 4 : 0;
  };
  if (sample.nodes.size() == 3 && !rng_.one_in(64)) return 1;
  std::size_t picked = 0;
  std::uint64_t total = 0;
  for (int tries = 0; tries < 6; ++tries) {
    // The outermost lists come first, and are few among their items.
    const std::size_t at = rng_.index(tries == 0 ? std::min<std::size_t>(sample.nodes.size(), 4)
                                                 : sample.nodes.size());
    const std::uint64_t weight = appeal(sample.nodes[at]);
    total += weight;
    if (weight > 0 && rng_.up_to(total - 1) < weight) picked = at;
  }
  return picked;
}

std::size_t Mutator::some_count(std::size_t most) {
  constexpr std::array<std::size_t, 8> limits = {1, 1, 2, 4, 8, 16, 64, ~std::size_t{0}};
  return 1 + rng_.index(std::max<std::size_t>(std::min(most, rng_.among(limits)), 1));
}

std::size_t Mutator::some_gap(std::size_t size) {
  const std::uint64_t roll = rng_.word();
  if (roll % 8 < 2) return size;
  return size - static_cast<std::size_t>(
                    scale_to(roll, roll % 8 == 2 ? std::min<std::size_t>(size, 4) : size));
}

Mutator::Stretch Mutator::some_stretch(std::size_t size) {
  if (size == 0) return {0, 0};
  const std::size_t count = some_count(size);
  return {rng_.index(size - count + 1), count};
}

std::size_t Mutator::some_repeats(std::size_t size, std::size_t room) {
  // A long case is slow, and is seldom what is missing.
  const std::size_t most = rng_.one_in(64) ? room : std::min<std::size_t>(room, 2 * size + 128);
  return size == 0 || size > most ? 0 : some_count(most / size);
}

Cell Mutator::fresh_cell(const Node& node) {
  if (node.is_real()) {
    RealRange range = node.reals();
    range.unbounded = range.low == -range.high && range.high > 1e38;
    return std::bit_cast<Cell>(distribution_.real(range));
  }
  if (node.kind != DrawKind::number && !node.is_textual()) return rng_.up_to(node.range.bound);
  if (!node.is_textual()) return distribution_.integer(node.range);

  const std::uint64_t roll = rng_.word();
  if (const auto compared = roll % 8 < 3 ? hints_.byte(rng_) : std::nullopt) return *compared;
  if (roll % 8 < 5) return ' ' + scale_to(roll, '~' - ' ');
  if (node.kind == DrawKind::number) return node.lowest() + scale_to(roll, node.range.bound);
  const std::array<Cell, 8> highest = {0x7F, 0x7F,  0x7F,   0x7F,
                                       0xFF, 0x7FF, 0xFFFF, highest_code_point};
  return scale_to(roll, highest[roll >> 3U & 7U]);
}

Cell Mutator::some_integer(std::size_t length) {
  const std::uint64_t roll = rng_.word();
  if (const auto compared = roll % 8 < 3 ? hints_.integer(rng_) : std::nullopt) {
    return *compared + (roll % 32 < 24 ? 0 : (roll >> 5U & 2U) - 1);
  }
  if (roll % 8 == 3) return length - scale_to(roll, std::min<std::size_t>(length, 8));
  if (roll % 8 == 4) return scale_to(roll, 32);
  const std::uint64_t power = std::uint64_t{1} << (roll >> 58U);
  return negated_if((roll & 0x18U) == 0,
                    power + (roll % 8 == 5 ? rng_.up_to(power) : roll % 2 - 1));
}

Cell Mutator::changed_integer(const Sample& sample, const Node& node, Cell cell) {
  const std::uint64_t roll = rng_.word();
  const bool down = (roll & 8U) != 0;
  const bool is_character = node.kind == DrawKind::character;
  const auto width = static_cast<unsigned>(is_character ? 7 : std::bit_width(node.range.bound));
  const std::uint64_t power = std::uint64_t{1} << scale_to(roll, width - 1);
  switch (roll % 8) {
    case 0:
      return cell + negated_if(down, some_count(16));
    case 1:
      return cell + negated_if(down, power + rng_.up_to(power - 1));
    case 2:
      return cell ^ power;
    case 3:
      if (is_character) return cell ^ ('a' ^ 'A');
      return down ? node.lowest() + (roll >> 4U & 1U) * node.range.bound : rng_.among(sample.cells);
    case 4:
      return node.is_textual() ? fresh_cell(node) : some_integer(sample.cells.size());
    default:
      return fresh_cell(node);
  }
}

double Mutator::changed_real(const Sample& sample, const Node& node, double value) {
  const std::uint64_t roll = rng_.word();
  const double step = (static_cast<double>(rng_.word() >> 11U) - 0x1p52) * 0x1p-52;
  const auto exponent = static_cast<int>(scale_to(roll, 52));
  switch (roll % 8) {
    case 0:
    case 1:
      return std::fma(value, std::ldexp(step, 2 - exponent), value);
    case 2:
      return value + std::ldexp(step, 20 - exponent);
    case 3:
      return (roll & 8U) != 0 ? -value : std::round(value);
    case 4:
      return std::bit_cast<double>(hints_.real(rng_).value_or(rng_.among(sample.cells)));
    default:
      return std::bit_cast<double>(fresh_cell(node));
  }
}

Cell Mutator::changed_cell(const Sample& sample, const Node& node, Cell cell) {
  if (node.is_real()) {
    return std::bit_cast<Cell>(changed_real(sample, node, std::bit_cast<double>(cell)));
  }
  if (node.range.bound < 16 || (node.kind != DrawKind::number && !node.is_textual())) {
    // Any other than it is.
    const std::uint64_t position = rng_.up_to(node.range.bound - 1);
    return node.lowest() + position + (position >= cell - node.lowest() ? 1 : 0);
  }
  const Cell changed = changed_integer(sample, node, cell);
  return node.allows(changed) || node.range.bound == 0xFF ? changed : fresh_cell(node);
}

}  // namespace assay::detail
