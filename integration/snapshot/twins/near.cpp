#include <assay/snapshot.hpp>
#include <assay/test.hpp>

static void keep() { EXPECT_SNAPSHOT_FILE("same"); }

TEST(Twin, A_B) { keep(); }
TEST(Twin, A_b) { keep(); }

TEST_EACH(Rows, A_B, (int), std::vector{1}) { keep(); }
TEST_EACH(Rows, A_b, (int), std::vector{1}) { keep(); }

TEST(Outer, Sub) { assay::subtest("test", keep); }
TEST(Outer, Sub_Test) { keep(); }

TEST(Kin, Subtests) {
  assay::subtest("a b", keep);
  assay::subtest("a-b", keep);
}

TEST(Cousin, A) { assay::subtest("b c", keep); }
TEST(Cousin, A_B) { assay::subtest("c", keep); }

ASSAY_REGISTER(assay::test("lone one", keep));
ASSAY_REGISTER(assay::test("lone_one", keep));

TEST(Far, A_B) { keep(); }

TEST(Plain, A_B) { EXPECT_SNAPSHOT(1, "1"); }
TEST(Plain, A_b) { EXPECT_SNAPSHOT(2, "2"); }
