#include "arena.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace assay::detail::interleave {
namespace {

/// All that a small test needs.
alignas(16) char first_block[std::size_t{256} << 10U];
char* free_start = first_block;
std::size_t free_size = sizeof first_block;

}  // namespace

void* allocate_bytes(std::size_t size) {
  size = (size + 15) / 16 * 16;
  if (size > free_size) {
    free_size = size + (std::size_t{4} << 20U);
    void* const block =
        mmap(nullptr, free_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) std::abort();
    free_start = static_cast<char*>(block);
  }
  free_size -= size;
  return (free_start += size) - size;
}

}  // namespace assay::detail::interleave
