// Tables for choosing among the members of an enumeration with one random number.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <utility>

namespace assay::detail {

/// Each item as many times as its weight. Unless those add up to `size`, it is no constant.
template <std::size_t size, class T>
constexpr std::array<T, size> weighted(std::initializer_list<std::pair<T, std::size_t>> weights) {
  std::array<T, size> table = {};
  std::size_t filled = 0;
  for (const auto& [item, weight] : weights) {
    for (std::size_t left = weight; left > 0; --left) table.at(filled++) = item;
  }
  table.at(filled == size ? 0 : size) = table[0];
  return table;
}

}  // namespace assay::detail
