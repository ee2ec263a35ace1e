#include "edit.hpp"

#include <algorithm>

#include "codes.hpp"

namespace assay::detail {

Edit& Edit::set(std::size_t at, std::uint64_t draw) {
  possible_ = possible_ && draw <= tokens_[at].range.bound;
  tokens_[at].value = draw;
  return *this;
}

Edit& Edit::set_number(std::size_t at, std::uint64_t number) {
  const Range& range = tokens_[at].range;
  possible_ = possible_ && position_of(range, number) <= range.bound;
  return set(at, encode_integer(range, number));
}

Edit& Edit::add(std::size_t at, std::uint64_t amount) {
  return set_number(at, number_of(tokens_[at]) + amount);
}

Edit& Edit::zero(const Part& part) {
  for (std::size_t at = part.begin; at < part.end; ++at) {
    if (tokens_[at].is_draw()) tokens_[at].value = 0;
  }
  return *this;
}

Edit& Edit::remove(const Part& part) {
  for (std::size_t at = part.begin; at < part.end; ++at)
    tokens_[at].role = TraceToken::Role::removed;
  return *this;
}

Edit& Edit::remove_items(const List& list, std::size_t first, std::size_t count) {
  // Lists may share a count, as the rows of a matrix do.
  if (list.count && (list.count != lowered_count_ || &list == lowered_list_)) {
    add(*list.count, 0 - count);
    lowered_count_ = list.count;
    lowered_list_ = &list;
  }
  return remove(list.part(first, count));
}

Edit& Edit::reserve(const Part& part) {
  for (std::size_t at = part.begin; at < part.end; ++at) tokens_[at].reserved = true;
  return *this;
}

Edit& Edit::swap(const Part& first, const Part& second) {
  TraceToken* const all = tokens_.data();
  std::reverse(all + first.begin, all + first.end);
  std::reverse(all + first.end, all + second.begin);
  std::reverse(all + second.begin, all + second.end);
  std::reverse(all + first.begin, all + second.end);
  return *this;
}

Edit& Edit::replace(const Part& part, const Trace& tokens) {
  remove(part);
  tokens_.insert(tokens_.begin() + static_cast<std::ptrdiff_t>(part.end), tokens.begin(),
                 tokens.end());
  return *this;
}

std::optional<Trace> Edit::script() && {
  if (!possible_) return std::nullopt;
  std::erase_if(tokens_,
                [](const TraceToken& token) { return token.role == TraceToken::Role::removed; });
  return std::move(tokens_);
}

}  // namespace assay::detail
