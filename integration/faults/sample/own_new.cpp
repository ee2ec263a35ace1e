// A program with its own `new` and `delete`, in their two plain forms only. Each block has a
// header, so one that went to another allocator would crash. With an argument, none comes from
// malloc.
#include <assay/faults.hpp>
#include <cstdio>
#include <cstdlib>

constexpr std::size_t header = 16;
alignas(header) static char arena[1 << 20];
static std::size_t arena_used = 0;
static bool uses_arena = false;
static int made = 0;

void* operator new(std::size_t size) {
  ++made;
  if (uses_arena) return arena + std::exchange(arena_used, arena_used + (size | (header - 1)) + 1);
  if (void* block = std::malloc(header + size)) return static_cast<char*>(block) + header;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (!uses_arena && memory != nullptr) std::free(static_cast<char*>(memory) - header);
}

static void use_three_forms() {
  delete new int;
  delete[] new int[2];
  delete new (std::nothrow) int;
}

int main(int argc, char**) {
  uses_arena = argc > 1;
  use_three_forms();
  std::printf("%d made\n", made);
  std::printf("%zu faults\n", assay::sweep_allocations(use_three_forms).faults);
  std::printf("files: %s\n", assay::fail_files_after(0, EIO).message().c_str());
}
