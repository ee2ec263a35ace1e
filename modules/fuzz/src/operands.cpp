#include "operands.hpp"

#include <algorithm>
#include <cmath>

namespace assay::detail {
namespace {

using Kind = Comparison::Kind;

std::string_view text_at(std::uint64_t where, std::size_t size) {
  return {probe.text + where % Probe::text_room, std::min<std::size_t>(size, Probe::longest_text)};
}

Cell folded(Cell cell) { return cell - 'A' < 26 ? cell + ('a' - 'A') : cell; }

class Finder {
 public:
  Finder(SampleView sample, std::span<const Variable> variables)
      : sample_(sample), variables_(variables) {}

  /// A higher rank is less likely to be a coincidence.
  std::vector<std::pair<std::size_t, Substitution>> found;

  void find_integer(std::uint64_t from, std::uint64_t to, std::size_t width) {
    const std::uint64_t mask = mask_of(width);
    const std::size_t rank = significant_bytes(from, width);
    for (const Variable& variable : variables_) {
      if (variable.is_real()) continue;
      // A narrow value may have been widened as a signed one.
      const std::uint64_t value = variable.value();
      const bool is_byte =
          variable.bound == 0xFF && sign_extended(from, 8 * width) == sign_extended(value, 8);
      if (((value ^ from) & mask) != 0 && !is_byte) continue;
      if (variable.kind == Variable::Kind::hexadecimal && from < 10 && to < 10) continue;
      for (const std::uint64_t wanted :
           {sign_extended(to, 8 * width), to, is_byte ? to & 0xFFU : to}) {
        if (wanted - variable.lowest > variable.bound ||
            (wanted != to && wanted < 0x100 && (to | 0x7FU) != mask))
          continue;
        found.push_back({2 * rank + (variable.kind == Variable::Kind::length ? 3 : 1),
                         {variable, wanted - variable.lowest}});
        break;
      }
    }
    const std::size_t least = std::max({rank, significant_bytes(to, width), std::size_t{2}});
    for (const std::size_t size : {2U, 3U, 4U, 8U}) {
      if (size >= least && size <= width)
        find_field(from & mask_of(size), to & mask_of(size), size, rank);
    }
  }

  void find_real(double from, double to) {
    for (const Variable& variable : variables_) {
      if (!variable.is_real()) continue;
      const double value = variable.real_at(variable.position);
      const auto position = variable.position_of(to);
      if (position && std::fabs(value - from) <= 1e-6 * std::fabs(from))
        found.push_back({8, {variable, *position}});
    }
  }

  void find_text(std::string_view from, std::string_view to) {
    std::vector<Cell> wanted;
    for_each_text([&](std::size_t node, std::span<const Cell> cells) {
      wanted.clear();
      append_text(wanted, sample_.nodes[node], from);
      const auto add = [&](std::size_t at, std::size_t rank) {
        found.push_back(
            {rank, {{Variable::Kind::word, node, at, wanted.size()}, 0, std::string(to)}});
      };
      if (wanted.empty()) return add(cells.size(), cells.empty() ? 1 : 0);
      const auto is_alike = [](Cell one, Cell other) { return folded(one) == folded(other); };
      for (auto at = cells.begin(); (at = std::search(at, cells.end(), wanted.begin(), wanted.end(),
                                                      is_alike)) != cells.end();
           ++at) {
        add(static_cast<std::size_t>(at - cells.begin()),
            2 * wanted.size() + (wanted.size() == cells.size() ? 8 : 0));
      }
    });
  }

 private:
  static std::size_t significant_bytes(std::uint64_t value, std::size_t width) {
    const std::uint64_t widened = sign_extended(value, 8 * width);
    const auto bits = static_cast<std::size_t>(widened >> 63U != 0 ? 1 + std::bit_width(~widened)
                                                                   : std::bit_width(widened));
    return (bits + 7) / 8;
  }

  template <class Visit>
  void for_each_text(const Visit& visit) const {
    for (std::size_t node = 0; node < sample_.nodes.size(); ++node) {
      const Node& row = sample_.nodes[node];
      if (row.role == Node::Role::row && row.is_textual()) visit(node, sample_.cells_of(row));
    }
  }

  void find_field(std::uint64_t from, std::uint64_t to, std::size_t size, std::size_t rank) {
    for_each_text([&](std::size_t node, std::span<const Cell> cells) {
      for (std::size_t at = 0; at + size <= cells.size(); ++at) {
        for (const bool is_big_endian : {false, true}) {
          if ((cells[is_big_endian ? at + size - 1 : at] ^ from) & 0xFFU) continue;
          const Variable variable = variable_of_field(sample_, node, at, size, is_big_endian);
          if (variable.position == from)
            found.push_back({2 * rank + (rank > 1 ? 1 : 0), {variable, to}});
        }
      }
    });
  }

  SampleView sample_;
  std::span<const Variable> variables_;
};

}  // namespace

Operands::Operands(const Comparison& traced) : Comparison(traced) {
  if (kind == Kind::texts) {
    left_text = text_at(left, left_size);
    right_text = text_at(right, right_size);
    byte = static_cast<std::size_t>(std::ranges::mismatch(left_text, right_text).in1 -
                                    left_text.begin());
  }
  reading = read(traced);
}

Reading Operands::read(const Comparison& traced) const {
  std::uint64_t one = traced.left;
  std::uint64_t other = traced.right;
  if (kind == Kind::reals) {
    const double gap = std::bit_cast<double>(one) - std::bit_cast<double>(other);
    return {std::isnan(gap) ? HUGE_VAL : gap, 0, gap == 0 ? 0U : 1U};
  }
  if (kind == Kind::texts) {
    const auto byte_of = [&](std::string_view text) -> std::uint64_t {
      return byte < text.size() ? static_cast<unsigned char>(text[byte]) : 0U;
    };
    one = byte_of(text_at(traced.left, traced.left_size));
    other = byte_of(text_at(traced.right, traced.right_size));
  }
  const std::size_t bits = kind == Kind::texts ? 64 : 8 * std::clamp<std::size_t>(width, 1, 8);
  const std::uint64_t difference = sign_extended(one - other, bits);
  return {static_cast<double>(static_cast<std::int64_t>(difference)), difference, one ^ other};
}

const Comparison* find_same(std::span<const Comparison> trace, const Operands& wanted) {
  const auto found =
      std::ranges::find_if(trace, [&](const Comparison& one) { return wanted.is_same(one); });
  return found != trace.end() ? &*found : nullptr;
}

bool has_equal_operands(const Comparison& traced) {
  if (traced.kind != Kind::texts) return traced.left == traced.right;
  return text_at(traced.left, traced.left_size).substr(0, traced.width) ==
         text_at(traced.right, traced.right_size).substr(0, traced.width);
}

void Substitution::apply(Sample& sample) const {
  if (!word) return move_to(sample, variable, to);
  std::vector<Cell> cells;
  append_text(cells, sample.nodes[variable.node], *word);
  sample.splice_row(variable.node, variable.at, variable.size, cells);
}

std::vector<Substitution> substitutions_for(const Operands& operands, SampleView sample,
                                            std::span<const Variable> variables, Rng& rng,
                                            std::size_t most) {
  Finder finder(sample, variables);
  const bool is_one_way = operands.kind == Kind::constant || operands.right_is_fixed;
  for (const bool is_reversed : {false, true}) {
    if (is_reversed && is_one_way) break;
    const std::uint64_t from = is_reversed ? operands.right : operands.left;
    const std::uint64_t to = is_reversed ? operands.left : operands.right;
    if (operands.kind == Kind::reals) {
      finder.find_real(std::bit_cast<double>(from), std::bit_cast<double>(to));
    } else if (operands.kind != Kind::texts) {
      finder.find_integer(from, to, std::clamp<std::size_t>(operands.width, 1, 8));
    } else {
      const std::string_view had = is_reversed ? operands.right_text : operands.left_text;
      const std::string_view wanted = is_reversed ? operands.left_text : operands.right_text;
      const std::string_view compared = had.substr(0, operands.width);
      if (!had.starts_with(wanted.substr(0, operands.width)) || wanted.size() < operands.width)
        finder.find_text(compared, wanted.substr(0, operands.width));
      if (wanted.size() > operands.width) finder.find_text(compared, wanted);
      if (had.size() > operands.width && had != wanted) finder.find_text(had, wanted);
    }
  }
  // Among equals any may be the one, and the last is the likeliest: a parser stops at what it
  // rejects.
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  for (std::size_t at = 0; at < finder.found.size(); ++at) {
    const bool is_last =
        at + 1 == finder.found.size() || finder.found[at + 1].first != finder.found[at].first;
    order.emplace_back(
        ~(std::uint64_t{finder.found[at].first} << 32U | (is_last ? ~0U : rng.word() >> 33U)), at);
  }
  std::ranges::sort(order);
  std::vector<Substitution> likeliest;
  for (const auto& [key, at] : std::span(order).first(std::min(most, order.size()))) {
    likeliest.push_back(std::move(finder.found[at].second));
  }
  return likeliest;
}

}  // namespace assay::detail
