// A list that holds no pointer, so that it can lie in memory that outlives its process. All zeros
// is an empty one, and only the part in use is ever touched.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace assay::detail {

template <class T, std::size_t capacity>
class FixedList {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::size_t room() const { return capacity - size_; }
  T& operator[](std::size_t at) { return items_[at]; }
  const T& operator[](std::size_t at) const { return items_[at]; }
  std::span<T> all() { return {items_.data(), size_}; }
  std::span<const T> all() const { return {items_.data(), size_}; }

  /// Does nothing when it is full.
  void add(const T& item) {
    if (size_ < capacity) items_[size_++] = item;
  }
  /// There must be room. Returns where they start.
  std::size_t append(std::span<const T> more) {
    std::copy(more.begin(), more.end(), items_.data() + size_);
    return (size_ += more.size()) - more.size();
  }
  void drop_last() { --size_; }
  void clear() { size_ = 0; }

 private:
  std::size_t size_;
  std::array<T, capacity> items_;
};

}  // namespace assay::detail
