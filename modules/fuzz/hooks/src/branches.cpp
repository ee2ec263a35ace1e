// The functions that -fsanitize-coverage=trace-pc,trace-cmp has GCC and Clang call.
#include "recording.hpp"

namespace assay::detail {

constinit Probe probe = {};

void add_to_trace(Comparison comparison) {
  Probe::Counter& seen = probe.sites[comparison.site];
  if (seen.stamp != probe.stamp) seen = {probe.stamp, 0};
  comparison.occurrence = seen.count++;
  // A long loop must leave room for what comes after it.
  const std::uint32_t size = probe.trace_size;
  if (size >= Probe::most_traced || (comparison.occurrence >= 16 && size >= Probe::most_traced / 2))
    return;
  probe.trace[size] = comparison;
  probe.trace_size = size + 1;
}

namespace {

using Kind = Comparison::Kind;

[[gnu::always_inline]] inline void touch(std::uint32_t slot, std::uint32_t count) {
  probe.edges[slot] = {probe.stamp, count};
  probe.touched[probe.touched_size++ % Probe::edge_slots] = slot;
}

/// Clang's checks of pointers compare addresses, which no input decides.
[[gnu::always_inline]] inline bool is_address(std::uint64_t operand) {
  return (operand >> 44U) - 5 < 3;
}

template <class Signed>
[[gnu::always_inline]] inline void compare(const void* place, std::uint64_t left,
                                           std::uint64_t right, Kind kind) {
  if (probe.mode == Probe::Mode::off || (sizeof(Signed) == 8 && is_address(left))) return;
  const std::uint32_t site = hash_of_place(place) % Probe::site_slots;
  const auto gap = static_cast<std::uint64_t>(std::int64_t{static_cast<Signed>(left - right)});
  note_closeness(site, ~(gap >> 63U != 0 ? 0 - gap : gap));
  if (is_traced(site)) add_to_trace({left, right, site, 0, kind, sizeof(Signed)});
}

[[gnu::always_inline]] inline void compare_reals(const void* place, double left, double right) {
  if (probe.mode == Probe::Mode::off) return;
  const std::uint32_t site = hash_of_place(place) % Probe::site_slots;
  const auto gap = __builtin_bit_cast(std::uint64_t, __builtin_fabs(left - right));
  // Its first digits only, or there would be no end of ever so slightly nearer cases.
  note_closeness(site, ~(gap >> 44U) - (gap != 0 ? 1 : 0));
  if (!is_traced(site)) return;
  add_to_trace({__builtin_bit_cast(std::uint64_t, left), __builtin_bit_cast(std::uint64_t, right),
                site, 0, Kind::reals, 8});
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

/// `assay fuzz` has the linker keep this, and so all the hooks.
bool assay_fuzz_hooks = true;

void __sanitizer_cov_trace_pc() {
  if (probe.mode == Probe::Mode::off) return;
  const void* const place = __builtin_return_address(0);
  const std::uint32_t block = hash_of_place(place);
  const std::uint32_t slot = (block ^ probe.previous_block) % Probe::edge_slots;
  probe.previous_block = block >> 1U;
  Probe::Counter& edge = probe.edges[slot];
  if (edge.stamp == probe.stamp) {
    ++edge.count;
    return;
  }
  touch(slot, 1);
  if (is_traced(Probe::every_site)) trace_reals_near(place);
}

#define ASSAY_COMPARISON_HOOKS(bytes, bits)                                                    \
  void __sanitizer_cov_trace_cmp##bytes(std::uint##bits##_t left, std::uint##bits##_t right) { \
    compare<std::int##bits##_t>(__builtin_return_address(0), left, right, Kind::integers);     \
  }                                                                                            \
  void __sanitizer_cov_trace_const_cmp##bytes(std::uint##bits##_t constant,                    \
                                              std::uint##bits##_t value) {                     \
    compare<std::int##bits##_t>(__builtin_return_address(0), value, constant, Kind::constant); \
  }
ASSAY_COMPARISON_HOOKS(1, 8)
ASSAY_COMPARISON_HOOKS(2, 16)
ASSAY_COMPARISON_HOOKS(4, 32)
ASSAY_COMPARISON_HOOKS(8, 64)

void __sanitizer_cov_trace_cmpf(float left, float right) {
  compare_reals(__builtin_return_address(0), left, right);
}
void __sanitizer_cov_trace_cmpd(double left, double right) {
  compare_reals(__builtin_return_address(0), left, right);
}

/// `cases` has their number, their bits, and then each. Each is a site, but only in a trace: a
/// lexer's switch has too many to look at for every character.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  if (probe.mode == Probe::Mode::off) return;
  // Labels that share their code share an edge too.
  if (cases[0] > 8 && value < 256 && value >= cases[2] && value <= cases[1 + cases[0]]) {
    const std::uint32_t slot =
        hash_of_place(__builtin_return_address(0), value) % Probe::edge_slots;
    if (probe.edges[slot].stamp != probe.stamp) touch(slot, Probe::label_count);
  }
  if (probe.mode != Probe::Mode::tracing) return;
  const auto width = static_cast<std::uint8_t>(cases[1] < 8 ? 1 : cases[1] / 8);
  const std::uint64_t mask = width >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * width) - 1;
  for (std::uint64_t at = 0; at < cases[0]; ++at) {
    const std::uint32_t site = hash_of_place(__builtin_return_address(0), at) % Probe::site_slots;
    const bool is_equal = ((value ^ cases[2 + at]) & mask) == 0;
    if (is_equal) probe.closeness[site] = Probe::equal;
    const bool is_news = probe.closeness[site] != Probe::equal || cases[0] <= 8;
    if (is_traced(site) && (is_equal || is_news || probe.traced_site == site)) {
      add_to_trace({value & mask, cases[2 + at] & mask, site, 0, Kind::constant, width});
    } else if (Probe::Counter& seen = probe.sites[site]; seen.stamp == probe.stamp) {
      ++seen.count;
    } else {
      seen = {probe.stamp, 1};
    }
  }
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace assay::detail
