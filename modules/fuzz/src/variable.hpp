// A number in a sample that a search can change: one value, some bytes that make an integer, a
// number that is spelled in text, or a length. Each is a position from 0 to a bound, in the order
// of its values, so one method serves them all.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sample.hpp"

namespace assay::detail {

struct Variable {
  enum class Kind : std::uint8_t {
    integer,
    real,
    little_endian,
    big_endian,
    decimal,
    hexadecimal,
    spelled_real,
    length,
    word,  ///< No number, but a stretch of text that is replaced.
  };

  Kind kind;
  std::size_t node;
  std::size_t at = 0;  ///< In its row.
  std::size_t size = 1;
  std::uint64_t lowest = 0;  ///< The value at position 0, unless it is real.
  std::uint64_t bound = 0;
  std::uint64_t position = 0;

  bool is_real() const { return kind == Kind::real || kind == Kind::spelled_real; }
  /// Whether changing it may move the cells or the nodes after it.
  bool moves_others() const { return kind >= Kind::decimal; }
  bool overlaps(const Variable& other) const {
    return node == other.node && at < other.at + other.size && other.at < at + size;
  }
  std::uint64_t value() const { return lowest + position; }
  /// For a real.
  std::optional<std::uint64_t> position_of(double value) const;
  double real_at(std::uint64_t place) const;
};

/// `to` is within the bound.
void move_to(Sample& sample, const Variable& variable, std::uint64_t to);

Variable variable_of_cell(SampleView sample, std::size_t node, std::size_t at);
/// `size` bytes from `at`, which the row has.
Variable variable_of_field(SampleView sample, std::size_t node, std::size_t at, std::size_t size,
                           bool is_big_endian);
/// Each value, length and spelled number. The fields would be too many.
std::vector<Variable> variables_of(SampleView sample);

inline std::uint64_t mask_of(std::size_t bytes) {
  return bytes >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * bytes) - 1;
}

/// The low `bits` of `value`, as a signed number.
inline std::uint64_t sign_extended(std::uint64_t value, std::size_t bits) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits));
}

}  // namespace assay::detail
