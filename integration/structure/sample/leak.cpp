#include <assay/snapshot.hpp>
#include <cstdlib>

TEST(Leaks, BesideASnapshot) {
  EXPECT_SNAPSHOT_FILE("kept");
  // Many, since a stale pointer on the stack hides a block.
  for (int i = 0; i < 8 && std::getenv("LEAK") != nullptr; ++i) {
    [[maybe_unused]] void* volatile lost = std::malloc(64);
  }
}
