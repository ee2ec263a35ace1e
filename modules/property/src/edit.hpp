// The script of a shrink attempt, made by changing the best trace so far.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "outline.hpp"

namespace assay::detail {

/// Places are the outline's. A `swap` or a `replace` changes the meaning of those from there on.
class Edit {
 public:
  explicit Edit(const Outline& from) : tokens_(from.tokens) {}

  /// A draw above its bound makes the edit impossible.
  Edit& set(std::size_t at, std::uint64_t draw);
  /// Sets an integer, modulo 2^64. One outside its range makes the edit impossible.
  Edit& set_number(std::size_t at, std::uint64_t number);
  Edit& add(std::size_t at, std::uint64_t amount);
  Edit& zero(const Part& part);
  Edit& remove(const Part& part);
  /// Removes `count` items from `first` on, and lowers the list's count.
  Edit& remove_items(const List& list, std::size_t first, std::size_t count);
  /// Marks the draws of `part` as `reserved`.
  Edit& reserve(const Part& part);
  /// Exchanges two parts, of which `first` is the earlier. Either may be empty.
  Edit& swap(const Part& first, const Part& second);
  Edit& replace(const Part& part, const Trace& tokens);

  /// Nothing when the edit is impossible.
  std::optional<Trace> script() &&;

 private:
  Trace tokens_;
  bool possible_ = true;
  std::optional<std::size_t> lowered_count_;
  const List* lowered_list_ = nullptr;
};

}  // namespace assay::detail
