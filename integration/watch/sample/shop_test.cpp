#include <assay/snapshot.hpp>

int price();

TEST(Shop, Greets) { EXPECT_SNAPSHOT_FILE(std::string("hello")); }
TEST(Price, IsRight) { EXPECT_EQ(price(), 3); }
