#include <assay/snapshot.hpp>

TEST(Far, A_b) { EXPECT_SNAPSHOT_FILE("same"); }
