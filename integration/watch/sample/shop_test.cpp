#include <assay/snapshot.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

int price();

namespace {
std::string own_file(const char* name) { return std::string(std::getenv("SAMPLE_DIR")) + name; }

/// It is slow, and with the hidden file ".hold" it does not end until that is gone.
void take_long() {
  std::ofstream(own_file("/written.txt"), std::ios::app) << "more\n";
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  } while (std::filesystem::exists(own_file("/.hold")));
}
}  // namespace

TEST(Shop, TakesLong) { take_long(); }
TEST(Shop, Greets) { EXPECT_SNAPSHOT_FILE(std::string("hello")); }
TEST(Price, IsRight) { EXPECT_EQ(price(), 3); }
