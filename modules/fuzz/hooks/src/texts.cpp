// The functions that AddressSanitizer calls from its memcmp, strcmp and their kin.
#include "recording.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, modernize-avoid-c-arrays)
extern "C" [[gnu::weak]] const char __executable_start[];
extern "C" [[gnu::weak]] const char _edata[];

namespace assay::detail {
namespace {

constexpr std::size_t no_limit = ~std::size_t{0};

bool is_literal(const char* text) { return text >= __executable_start && text < _edata; }

std::size_t length_of(const char* text, std::size_t most) {
  std::size_t size = 0;
  while (size < most && size < Probe::longest_text && text[size] != '\0') ++size;
  return size;
}

/// Whether text follows the first `size` bytes. What is in the page of a valid byte can be read.
bool goes_on(const char* text, std::size_t size) {
  constexpr std::uintptr_t smallest_page = 4096;
  return size > 0 && size < Probe::longest_text &&
         reinterpret_cast<std::uintptr_t>(text + size) % smallest_page != 0 && text[size] >= ' ' &&
         text[size] <= '~';
}

/// Copies `size` bytes to the probe, and any text that follows them.
std::uint8_t keep_text(const char* text, std::size_t size, std::uint64_t& where) {
  while (goes_on(text, size)) ++size;
  where = probe.text_size % Probe::text_room;
  for (std::size_t at = 0; at < size; ++at) probe.text[where + at] = text[at];
  probe.text_size += static_cast<std::uint32_t>(size);
  return static_cast<std::uint8_t>(size);
}

void compare_texts(const void* place, const char* left, std::size_t left_size, const char* right,
                   std::size_t right_size, bool is_equal) {
  if (is_literal(left) && !is_literal(right)) {
    return compare_texts(place, right, right_size, left, left_size, is_equal);
  }
  // One call in the standard library serves many literals.
  const bool is_fixed = is_literal(right);
  const std::uint32_t site =
      hash_of_place(place, is_fixed ? hash_of_place(right) : 0) % Probe::site_slots;
  std::size_t same = 0;
  while (same < left_size && same < right_size && left[same] == right[same]) ++same;
  // An ordering compares only as much as the shorter text has.
  const bool is_whole = is_equal && !(is_fixed && goes_on(right, right_size));
  note_closeness(site,
                 is_whole ? Probe::equal : 1 + 2 * same + (!is_equal && same < left_size ? 1 : 0));
  if (!is_traced(site) || probe.text_size >= Probe::text_room - 2 * Probe::longest_text) return;

  Comparison traced = {.site = site, .kind = Comparison::Kind::texts, .right_is_fixed = is_fixed};
  traced.width = static_cast<std::uint8_t>(left_size > right_size ? left_size : right_size);
  traced.left_size = keep_text(left, left_size, traced.left);
  traced.right_size = keep_text(right, right_size, traced.right);
  add_to_trace(traced);
}

void compare_strings(const void* place, const char* left, const char* right, std::size_t most,
                     int result) {
  if (probe.mode == Probe::Mode::off) return;
  compare_texts(place, left, length_of(left, most), right, length_of(right, most), result == 0);
}

void seek(const void* place, const char* wanted, std::size_t size, const void* found) {
  if (probe.mode == Probe::Mode::off) return;
  const std::size_t kept = size < Probe::longest_text ? size : Probe::longest_text;
  compare_texts(place, wanted, found != nullptr ? kept : 0, wanted, kept, found != nullptr);
}

}  // namespace

extern "C" {

void __sanitizer_weak_hook_memcmp(void* place, const void* left, const void* right,
                                  std::size_t size, int result) {
  if (probe.mode == Probe::Mode::off) return;
  const std::size_t kept = size < Probe::longest_text ? size : Probe::longest_text;
  compare_texts(place, static_cast<const char*>(left), kept, static_cast<const char*>(right), kept,
                result == 0);
}
void __sanitizer_weak_hook_strncmp(void* place, const char* left, const char* right,
                                   std::size_t most, int result) {
  compare_strings(place, left, right, most, result);
}
void __sanitizer_weak_hook_strncasecmp(void* place, const char* left, const char* right,
                                       std::size_t most, int result) {
  compare_strings(place, left, right, most, result);
}
void __sanitizer_weak_hook_strcmp(void* place, const char* left, const char* right, int result) {
  compare_strings(place, left, right, no_limit, result);
}
void __sanitizer_weak_hook_strcasecmp(void* place, const char* left, const char* right,
                                      int result) {
  compare_strings(place, left, right, no_limit, result);
}
void __sanitizer_weak_hook_strstr(void* place, const char* /*text*/, const char* wanted,
                                  char* found) {
  seek(place, wanted, length_of(wanted, no_limit), found);
}
void __sanitizer_weak_hook_strcasestr(void* place, const char* /*text*/, const char* wanted,
                                      char* found) {
  seek(place, wanted, length_of(wanted, no_limit), found);
}
void __sanitizer_weak_hook_memmem(void* place, const void* /*text*/, std::size_t /*text_size*/,
                                  const void* wanted, std::size_t size, void* found) {
  seek(place, static_cast<const char*>(wanted), size, found);
}

}  // extern "C"
}  // namespace assay::detail
// NOLINTEND(bugprone-reserved-identifier, modernize-avoid-c-arrays)
