#include "variable.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "rng.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;
constexpr std::size_t longest_number = 18;
/// A length is not changed beyond this.
constexpr std::size_t longest_set = 10'000;

/// The reals in their order, as unsigned numbers.
std::uint64_t rank_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return bits >= top_bit ? ~bits : bits | top_bit;
}

Variable real_variable(Variable::Kind kind, std::size_t node, std::size_t at, double value,
                       RealRange range) {
  Variable variable{
      kind, node, at, 1, rank_of(range.low), rank_of(range.high) - rank_of(range.low)};
  variable.position = variable.position_of(value).value_or(variable.bound / 2);
  return variable;
}

bool is_decimal_digit(Cell cell) { return cell >= '0' && cell <= '9'; }
bool is_hexadecimal_digit(Cell cell) { return is_decimal_digit(cell) || (cell | 0x20U) - 'a' < 6; }

std::string ascii_of(std::span<const Cell> cells) {
  std::string text;
  for (const Cell cell : cells) text += static_cast<char>(cell);
  return text;
}

void add_spelled(std::vector<Variable>& variables, std::span<const Cell> cells, std::size_t node) {
  const auto end_of = [&](std::size_t at, bool (*is_digit)(Cell)) {
    while (at < cells.size() && is_digit(cells[at])) ++at;
    return at;
  };
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (at > 0 && is_hexadecimal_digit(cells[at - 1])) continue;
    const std::string text = ascii_of(cells.subspan(at, end_of(at, is_hexadecimal_digit) - at));
    if (text.empty() || text.size() > 16) continue;
    Variable variable{Variable::Kind::hexadecimal, node, at, text.size(), 0, ~std::uint64_t{0}};
    std::from_chars(text.data(), text.data() + text.size(), variable.position, 16);
    variables.push_back(variable);
  }
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!is_decimal_digit(cells[at])) continue;
    const std::size_t first = at - (at > 0 && cells[at - 1] == '-' ? 1 : 0);
    at = end_of(at, is_decimal_digit);
    if (at - first > longest_number) continue;
    const std::string text = ascii_of(cells.subspan(first, at - first));
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    variables.push_back({Variable::Kind::decimal, node, first, text.size(), top_bit,
                         ~std::uint64_t{0}, static_cast<std::uint64_t>(value) - top_bit});

    const std::size_t end =
        at < cells.size() && cells[at] == '.' ? end_of(at + 1, is_decimal_digit) : at;
    const double real = parse_real(ascii_of(cells.subspan(first, end - first))).value_or(0);
    variables.push_back(
        real_variable(Variable::Kind::spelled_real, node, first, real, {-1e300, 1e300}));
    variables.back().size = end - first;
  }
}

void respell(Sample& sample, const Variable& variable, const std::string& text) {
  const std::vector<Cell> cells(text.begin(), text.end());
  sample.splice_row(variable.node, variable.at, variable.size, cells);
}

/// What a list gains is the same each time, and unlike the rest, so that it can be told in
/// operands.
void set_length(Sample& sample, std::size_t node, std::size_t length) {
  Node& list = sample.nodes[node];
  if (list.role == Node::Role::open) {
    // A Player drops the items that are too many, and draws those that are missing.
    list.count = length;
    return;
  }
  std::vector<Cell> more(length - std::min(length, list.count));
  Rng rng(list.count);
  for (Cell& cell : more) {
    cell = list.is_textual() ? 'g' + rng.up_to('z' - 'g')
           : list.is_real()  ? std::bit_cast<Cell>(static_cast<double>(rng.up_to(99)))
                             : list.range.decode(rng.up_to(std::min<Cell>(list.range.bound, 199)));
  }
  const std::size_t kept = std::min(length, list.count);
  sample.splice_row(node, kept, list.count - kept, more);
}

}  // namespace

std::optional<std::uint64_t> Variable::position_of(double value) const {
  const std::uint64_t found = rank_of(value) - lowest;
  return found <= bound ? std::optional(found) : std::nullopt;
}

double Variable::real_at(std::uint64_t place) const {
  const std::uint64_t rank = lowest + place;
  return std::bit_cast<double>(rank >= top_bit ? rank - top_bit : ~rank);
}

void move_to(Sample& sample, const Variable& variable, std::uint64_t to) {
  const Node& node = sample.nodes[variable.node];
  const std::uint64_t value = variable.lowest + to;
  switch (variable.kind) {
    case Variable::Kind::integer:
      sample.cells[node.first + variable.at] = value;
      return;
    case Variable::Kind::real:
      sample.cells[node.first + variable.at] = std::bit_cast<Cell>(variable.real_at(to));
      return;
    case Variable::Kind::little_endian:
    case Variable::Kind::big_endian:
      for (std::size_t byte = 0; byte < variable.size; ++byte) {
        const std::size_t at =
            variable.kind == Variable::Kind::big_endian ? variable.size - 1 - byte : byte;
        sample.cells[node.first + variable.at + at] = value >> 8 * byte & 0xFFU;
      }
      return;
    case Variable::Kind::decimal:
      return respell(sample, variable, fmt::format("{}", static_cast<std::int64_t>(value)));
    case Variable::Kind::hexadecimal: {
      const Cell first = sample.cells[node.first + variable.at];
      return respell(sample, variable,
                     first >= 'A' && first <= 'F' ? fmt::format("{:0{}X}", value, variable.size)
                                                  : fmt::format("{:0{}x}", value, variable.size));
    }
    case Variable::Kind::spelled_real:
      return respell(sample, variable, fmt::format("{}", variable.real_at(to)));
    case Variable::Kind::length:
      return set_length(sample, variable.node, static_cast<std::size_t>(value));
    case Variable::Kind::word:
      return;
  }
}

Variable variable_of_cell(SampleView sample, std::size_t node, std::size_t at) {
  const Node& owner = sample.nodes[node];
  const Cell cell = sample.cells[owner.first + at];
  if (owner.is_real()) {
    return real_variable(Variable::Kind::real, node, at, std::bit_cast<double>(cell),
                         owner.reals());
  }
  // A character that leaves ASCII takes more bytes, and so moves all that follows.
  const bool is_ascii = owner.kind == DrawKind::character && cell < 0x80;
  const std::uint64_t bound = is_ascii ? 0x7F : owner.range.bound;
  return {Variable::Kind::integer,
          node,
          at,
          1,
          owner.lowest(),
          bound,
          (cell - owner.lowest()) & (bound == 0xFF ? bound : ~Cell{0})};
}

Variable variable_of_field(SampleView sample, std::size_t node, std::size_t at, std::size_t size,
                           bool is_big_endian) {
  Variable variable{is_big_endian ? Variable::Kind::big_endian : Variable::Kind::little_endian,
                    node,
                    at,
                    size,
                    0,
                    mask_of(size)};
  const std::span<const Cell> cells = sample.cells_of(sample.nodes[node]).subspan(at, size);
  for (std::size_t byte = 0; byte < size; ++byte) {
    variable.position =
        variable.position << 8U | (cells[is_big_endian ? byte : size - 1 - byte] & 0xFFU);
  }
  return variable;
}

std::vector<Variable> variables_of(SampleView sample) {
  std::vector<Variable> variables;
  for (std::size_t index = 0; index < sample.nodes.size(); ++index) {
    const Node& node = sample.nodes[index];
    const bool is_row = node.role == Node::Role::row;
    if ((is_row || node.is_list()) && node.least < node.most && node.count >= node.least) {
      const std::size_t most = std::max(node.count, std::min(node.most, longest_set));
      variables.push_back({Variable::Kind::length, index, ~std::size_t{0} - 1, 1, node.least,
                           most - node.least, node.count - node.least});
    }
    if (!node.has_cells()) continue;
    if (is_row && node.is_textual()) add_spelled(variables, sample.cells_of(node), index);
    for (std::size_t at = 0; at < node.count; ++at)
      variables.push_back(variable_of_cell(sample, index, at));
  }
  std::erase_if(variables, [](const Variable& variable) {
    return variable.bound == 0 || variable.position > variable.bound;
  });
  return variables;
}

}  // namespace assay::detail
