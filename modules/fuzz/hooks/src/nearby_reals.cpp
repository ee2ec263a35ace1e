// Clang tells of no comparison of reals. But x86-64 has no instruction that holds a real, so each
// constant is read from beside the code, and a look at the next instructions finds it. A wrong
// guess costs a few cases.
#include <link.h>

#include "recording.hpp"

namespace assay::detail {

#if defined(__x86_64__)
namespace {

struct Segment {
  std::uintptr_t begin;
  std::uintptr_t end;
};
Segment own_segments[16];  // NOLINT(modernize-avoid-c-arrays)
const void* segments_are_of = nullptr;

bool is_readable(std::uintptr_t address, std::size_t size) {
  for (const Segment& segment : own_segments) {
    if (address >= segment.begin && address < segment.end && size <= segment.end - address)
      return true;
  }
  return false;
}

/// Finds those of the executable or library that has `segments_are_of`.
int find_segments(dl_phdr_info* module, std::size_t /*size*/, void* /*unused*/) {
  Segment* next = own_segments;
  for (Segment& segment : own_segments) segment = {};
  for (int at = 0; at < module->dlpi_phnum && next < own_segments + 16; ++at) {
    const ElfW(Phdr)& header = module->dlpi_phdr[at];
    if (header.p_type != PT_LOAD || (header.p_flags & (PF_R | PF_W)) != PF_R) continue;
    const std::uintptr_t begin = module->dlpi_addr + header.p_vaddr;
    *next++ = {begin, begin + header.p_memsz};
  }
  return is_readable(reinterpret_cast<std::uintptr_t>(segments_are_of), 1) ? 1 : 0;
}

/// Those that load, compare, add, multiply, subtract or divide.
bool takes_real(unsigned opcode) {
  return opcode == 0x10 || opcode == 0x2E || opcode == 0x2F || opcode == 0xC2 ||
         (opcode >= 0x58 && opcode <= 0x5F);
}

}  // namespace

void trace_reals_near(const void* code) {
  constexpr std::size_t looked_at = 96;
  const auto start = reinterpret_cast<std::uintptr_t>(code);
  if (!is_readable(start, 1)) {
    segments_are_of = code;
    dl_iterate_phdr(find_segments, nullptr);
  }
  if (!is_readable(start - 2, looked_at + 10)) return;
  const auto* const first = static_cast<const unsigned char*>(code);
  for (const unsigned char* at = first; at < first + looked_at; ++at) {
    // An opcode, and an operand that is relative to the next instruction.
    if ((at[2] & 0xC7U) != 0x05 || !takes_real(at[1])) continue;
    const bool is_avx = at[-1] == 0xC5;
    if (at[0] != 0x0F && !is_avx) continue;
    const unsigned prefix = (at[-1] & 0xF0U) == 0x40 ? at[-2] : at[-1];
    const bool is_double = is_avx ? (at[0] & 1U) != 0 : prefix == 0xF2 || prefix == 0x66;
    struct [[gnu::packed]] Bits {
      std::int32_t low;
      std::uint32_t high;
    };
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(at + (at[1] == 0xC2 ? 8 : 7)) +
        static_cast<std::uintptr_t>(std::intptr_t{reinterpret_cast<const Bits*>(at + 3)->low});
    if (!is_readable(address, sizeof(Bits))) continue;
    const Bits bits = *reinterpret_cast<const Bits*>(address);
    const double value =
        is_double ? __builtin_bit_cast(double, bits) : __builtin_bit_cast(float, bits.low);
    add_to_trace({.right = __builtin_bit_cast(std::uint64_t, value),
                  .site = hash_of_place(at) % Probe::site_slots,
                  .kind = Comparison::Kind::real_nearby});
  }
}
#else
void trace_reals_near(const void* /*code*/) {}
#endif

}  // namespace assay::detail
