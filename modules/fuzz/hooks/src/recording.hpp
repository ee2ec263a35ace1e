// What the hooks share.
#pragma once

#include "assay/fuzz/probe.hpp"

namespace assay::detail {

/// From an address of code. It is the same in each process, for the executable's own.
[[gnu::always_inline]] inline std::uint32_t hash_of_place(const void* place,
                                                          std::uint64_t more = 0) {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(&probe);
  return static_cast<std::uint32_t>((offset + (more << 28U)) * 0x9E3779B97F4A7C15U >> 40U);
}

[[gnu::always_inline]] inline void note_closeness(std::uint32_t site, std::uint64_t closeness) {
  if (__builtin_expect(closeness <= probe.closeness[site], 1)) return;
  probe.closeness[site] = closeness;
  const std::uint32_t size = probe.nearer_size;
  if (size >= Probe::most_nearer || (size > 0 && probe.nearer[size - 1] == site)) return;
  probe.nearer[size] = site;
  probe.nearer_size = size + 1;
}

[[gnu::always_inline]] inline bool is_traced(std::uint32_t site) {
  return __builtin_expect(probe.mode == Probe::Mode::tracing, 0) &&
         (probe.traced_site == Probe::every_site || probe.traced_site == site);
}

/// Gives it its occurrence, and keeps it if there is room.
void add_to_trace(Comparison comparison);
/// Traces the reals that the instructions from `code` on refer to.
void trace_reals_near(const void* code);

}  // namespace assay::detail
