#include <sys/mman.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <cstring>

namespace {

char* reserve(std::size_t mebibytes) {
  return static_cast<char*>(mmap(nullptr, mebibytes << 20, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

void use(std::size_t mebibytes) { std::memset(reserve(mebibytes), 1, mebibytes << 20); }

}  // namespace

// Through a macro, so that each target can rename the suite.
#define MEMORY_TEST(suite, name) TEST(suite, name)

MEMORY_TEST(Memory, Within) { use(48); }

MEMORY_TEST(Memory, OnlyReserved) {
  EXPECT_NE(reserve(4096), MAP_FAILED);
  usleep(100'000);
}

MEMORY_TEST(Memory, Beyond) {
  use(160);
  pause();
}

MEMORY_TEST(Memory, BeyondForAMoment) { use(132); }

MEMORY_TEST(Memory, BeyondInDescendants) {
  for (int child = 0; child < 3; ++child) {
    if (fork() != 0) continue;
    setsid();
    use(56);
    pause();
  }
  pause();
}
