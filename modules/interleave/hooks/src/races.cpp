#include "races.hpp"

namespace assay::detail::interleave {
namespace {

constexpr std::size_t cell_count = std::size_t{1} << 16U;

/// The times wrap round.
bool is_later(std::uint16_t time, std::uint16_t other) {
  return static_cast<std::int16_t>(time - other) > 0;
}

}  // namespace

void Races::begin(const SiteSet& known) {
  *(known_ = allocate<SiteSet>()) = known;
  cells_ = allocate<Cell>(cell_count);
}

void Races::add_thread(Thread& child, Thread* parent) {
  if (!is_on()) return;
  width_ = child.id < widest ? child.id + 1 : widest;
  child.clock = allocate<std::uint16_t>(widest);
  if (parent != nullptr) {
    merge(child.clock, parent->clock);
    ++parent->clock[parent->id % widest];
  }
  ++child.clock[child.id % widest];
}

std::uint16_t* Races::clock_of(const volatile void* object) {
  constexpr std::size_t most_objects = std::size_t{1} << 18U;
  const auto address = reinterpret_cast<std::uintptr_t>(object);
  std::uint16_t*& clock = clocks_[clocks_.size() < most_objects ? address : address % 4096 + 1];
  return clock != nullptr ? clock : clock = allocate<std::uint16_t>(widest);
}

void Races::merge(std::uint16_t* into, const std::uint16_t* from) const {
  for (std::size_t i = 0; i < width_; ++i) {
    if (into[i] == 0 || (from[i] != 0 && is_later(from[i], into[i]))) into[i] = from[i];
  }
}

void Races::release(Thread& thread, const volatile void* object) {
  if (!is_on()) return;
  merge(clock_of(object), thread.clock);
  ++thread.clock[thread.id % widest];
}

void Races::acquire(Thread& thread, const volatile void* object) {
  if (is_on()) merge(thread.clock, clock_of(object));
}

void Races::access(const Thread& thread, Site site, const void* address, std::size_t size,
                   bool writes) {
  constexpr std::size_t most_bytes = 256;
  auto at = reinterpret_cast<std::uintptr_t>(address);
  const auto own = static_cast<std::uint8_t>(thread.id % widest);
  for (const auto end = at + (size < most_bytes ? size : most_bytes); at < end;
       at = (at | 7U) + 1) {
    const unsigned bytes = (end - at < 8 ? (1U << (end - at)) - 1 : 0xFFU) << (at % 8);
    access_word(thread, at / 8, {site, thread.clock[own], own, static_cast<std::uint8_t>(bytes)},
                writes);
  }
}

Races::Cell& Races::cell_of(std::uintptr_t word) const {
  // Neighbours share a page of cells. Threads' stacks, which lie megabytes apart, do not collide.
  return cells_[(word + (mixed(word / 4096) >> 32U) * 128) % cell_count];
}

void Races::forget(const void* address, std::size_t size) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(address) / 8;
  for (std::size_t i = 0; is_on() && 8 * i < size && i < 1024; ++i) {
    if (Cell& cell = cell_of(first + i); cell.word == first + i) cell.word = 0;
  }
}

void Races::access_word(const Thread& thread, std::uintptr_t word, Access access, bool writes) {
  Cell& cell = cell_of(word);
  if (cell.word != word) cell = {.word = word};
  const auto check = [&](const Access& earlier) {
    if ((earlier.bytes & access.bytes) == 0 || earlier.thread == access.thread) return;
    const std::uint16_t known = thread.clock[earlier.thread];
    if (known != 0 && !is_later(earlier.time, known)) return;
    report(earlier.site);
    report(access.site);
  };
  check(cell.write);
  if (writes) {
    for (const Access& read : cell.reads) check(read);
    cell.write = access;
  } else {
    if (cell.reads[0].thread != access.thread || cell.reads[0].site != access.site)
      cell.reads[1] = cell.reads[0];
    cell.reads[0] = access;
  }
}

void Races::report(Site site) {
  if (known_->has(site)) return;
  known_->add(site);
  tell({.kind = Note::Kind::racy_site, .at = {.site = site}}, false);
}

}  // namespace assay::detail::interleave
