#include "assay/system/start_watch.hpp"

#include <link.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <vector>

#include "assay/system/instruments.hpp"
#include "assay/system/stack_trace.hpp"
#include "pages.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void* __asan_region_is_poisoned(void* start, std::size_t size);

namespace assay::detail::os {

void for_each_used_page(std::span<char> memory, FunctionRef<void(std::span<char>)> visit) {
  std::array<unsigned char, 4096> used;
  char* const end = memory.data() + memory.size();
  for (char* page = page_of(memory.data()); page < end;) {
    const auto size = std::min(static_cast<std::size_t>(end - page), used.size() * small_page);
    if (mincore(page, size, used.data()) != 0) return;
    for (std::size_t i = 0; i * small_page < size; ++i, page += small_page) {
      if ((used[i] & 1) != 0) visit({page, small_page});
    }
  }
}

void for_each_static_memory(FunctionRef<void(std::span<char>)> visit) {
  std::vector<std::span<char>> segments;
  const auto add_object = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
      static_cast<decltype(segments)*>(data)->emplace_back(
          reinterpret_cast<char*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz);
    }
    return 0;
  };
  // It holds a lock of the loader's meanwhile.
  dl_iterate_phdr(add_object, &segments);
  for (const std::span<char> segment : segments) for_each_used_page(segment, visit);
}

bool is_in_executable(const void* address) {
  const CodePlace place = place_of_call(address);
  return place.object != nullptr && *place.object == '\0';
}

bool may_read_padding() { return !under_valgrind(); }

bool is_in_memory(const void* address) {
  unsigned char used = 0;
  return mincore(page_of(address), 1, &used) == 0 && (used & 1) != 0;
}

bool is_readable(const void* start, std::size_t size) {
  if (!is_in_memory(start)) return false;
  const char* const end = static_cast<const char*>(start) + size;
  for (const char* page = page_of(start) + small_page; page < end; page += small_page) {
    if (!is_in_memory(page)) return false;
  }
  return __asan_region_is_poisoned == nullptr ||
         __asan_region_is_poisoned(const_cast<void*>(start), size) == nullptr;
}

}  // namespace assay::detail::os
