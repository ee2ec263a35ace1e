// Finds the plain accesses that race: two threads touch the same bytes, one of them writes, and no
// lock, atomic, start or join orders the two. Stopping a thread at any other plain access shows
// nothing new, so only these are worth a schedule. A race is no failure by itself.
//
// It may forget an access or an order. That costs some search, and never changes a verdict.
#pragma once

#include <cstddef>
#include <cstdint>

#include "thread.hpp"

namespace assay::detail::interleave {

class Races {
 public:
  /// Until then, the other members do nothing.
  void begin(const SiteSet& known);
  bool is_on() const { return cells_ != nullptr; }

  /// What `parent` has done so far precedes all that `child` does. The main thread has no parent.
  void add_thread(Thread& child, Thread* parent);
  /// What the thread has done so far precedes what another does after it acquires `object`.
  void release(Thread& thread, const volatile void* object);
  void acquire(Thread& thread, const volatile void* object);

  void access(const Thread& thread, Site site, const void* address, std::size_t size, bool writes);
  /// The memory has been allocated anew, so what was done to it before races with nothing.
  void forget(const void* address, std::size_t size);

 private:
  /// Threads beyond this many share their places in a clock.
  static constexpr std::size_t widest = 64;

  struct Access {
    Site site;
    std::uint16_t time;
    std::uint8_t thread;
    std::uint8_t bytes;
  };
  /// For eight bytes.
  struct Cell {
    std::uint64_t word;
    Access write;
    Access reads[2];
  };

  Cell& cell_of(std::uintptr_t word) const;
  std::uint16_t* clock_of(const volatile void* object);
  void merge(std::uint16_t* into, const std::uint16_t* from) const;
  void access_word(const Thread& thread, std::uintptr_t word, Access access, bool writes);
  void report(Site site);

  Cell* cells_ = nullptr;
  SiteSet* known_ = nullptr;
  Table<std::uint16_t*> clocks_;
  std::size_t width_ = 0;
};

}  // namespace assay::detail::interleave
