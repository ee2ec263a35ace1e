// The scheduler's own memory. The program's heap must look the same whatever the scheduler records,
// and its allocator may be instrumented, or locked by a thread that is stopped.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay::detail::interleave {

/// Zeros, which are never freed.
void* allocate_bytes(std::size_t size);

template <class T>
T* allocate(std::size_t count = 1) {
  return static_cast<T*>(allocate_bytes(count * sizeof(T)));
}

template <class T>
class List {
 public:
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return items_[index]; }

  void add(const T& item) {
    if (size_ == room_) {
      T* const old = items_;
      items_ = allocate<T>(room_ = 2 * room_ + 4);
      for (std::size_t i = 0; i < size_; ++i) items_[i] = old[i];
    }
    items_[size_++] = item;
  }
  void clear() { size_ = 0; }
  /// Keeps the order of the others.
  void remove(T* item) {
    for (--size_; item != end(); ++item) item[0] = item[1];
  }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

inline std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 31U)) * 0x9E3779B97F4A7C15U;
  return (bits ^ (bits >> 29U)) * 0xD6E8FEB86659FD93U;
}

/// A key is not zero. A new value is zeros.
template <class Value>
class Table {
 public:
  std::size_t size() const { return size_; }

  Value& operator[](std::uint64_t key) {
    if (2 * size_ >= room_) grow();
    Slot& slot = slot_of(key);
    if (slot.key == 0) ++size_;
    slot.key = key;
    return slot.value;
  }

 private:
  struct Slot {
    std::uint64_t key;
    Value value;
  };

  Slot& slot_of(std::uint64_t key) {
    auto at = static_cast<std::size_t>(mixed(key) >> 32U);
    while (slots_[at &= room_ - 1].key != key && slots_[at].key != 0) ++at;
    return slots_[at];
  }

  void grow() {
    const Slot* const old = slots_;
    const std::size_t count = room_;
    slots_ = allocate<Slot>(room_ = count == 0 ? 64 : 4 * count);
    for (std::size_t i = 0; i < count; ++i) {
      if (old[i].key != 0) slot_of(old[i].key) = old[i];
    }
  }

  Slot* slots_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

/// It may also hold a few sites that were never added.
class SiteSet {
 public:
  bool has(std::uint32_t site) const {
    return (words_[site >> 23U] & bits_of(site)) == bits_of(site);
  }
  void add(std::uint32_t site) { words_[site >> 23U] |= bits_of(site); }

 private:
  static std::uint64_t bits_of(std::uint32_t site) {
    return std::uint64_t{1} << (site & 63U) | std::uint64_t{1} << (site >> 6U & 63U);
  }

  std::uint64_t words_[512];
};

}  // namespace assay::detail::interleave
