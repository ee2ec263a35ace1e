#include <assay/snapshot.hpp>

TEST(Stale, Inline) { EXPECT_SNAPSHOT("new \xC3\xA9", "old"); }
TEST(Stale, File) { EXPECT_SNAPSHOT_FILE("one\ntwo\n"); }
