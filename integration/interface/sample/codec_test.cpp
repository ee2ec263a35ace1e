#include <assay/snapshot.hpp>
#include <cstdlib>

TEST(Codec, Keeps) { EXPECT_SNAPSHOT_FILE(std::getenv("WORD")); }
