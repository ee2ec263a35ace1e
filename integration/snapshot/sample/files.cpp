#include <assay/property.hpp>
#include <assay/snapshot.hpp>
#include <assay/test.hpp>
#include <cstdlib>

namespace {

std::string setting(const char* name, const char* usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : usual;
}

}  // namespace

struct Item {
  std::string name;
  std::vector<int> sizes;
};
ASSAY_DERIVE(Item, name, sizes);

TEST(Page, Renders) {
  ASSERT_SNAPSHOT_FILE("title\n" + setting("WORD", "hello") + " world\n");
  ASSERT_SNAPSHOT_FILE(std::vector<unsigned char>{0, 255, '\r'}, "logo.png");
  ASSERT_SNAPSHOT_FILE(Item{"hat", {1, 2}});
}

TEST_EACH(Page, Rows, (int n), std::vector{7, 8}) {
  assay::subtest("twice", [&] { EXPECT_SNAPSHOT_FILE(2 * n); });
}

TEST(Page, Ends) {
  const std::string end = setting("END", "");
  if (end == "skip") GTEST_SKIP();
  if (end == "crash first") std::abort();
  EXPECT_SNAPSHOT_FILE("kept");
  if (end == "crash") std::abort();
  if (end == "fail at exit") std::atexit([] { std::_Exit(1); });
  EXPECT_NE(end, "fail");
}

TEST(Page, Large) { EXPECT_SNAPSHOT_FILE(std::string(100'000, setting("WORD", "hello")[0])); }

ASSAY_REGISTER(assay::test("lone", [] { EXPECT_SNAPSHOT_FILE("trial"); }));

TEST(Runs, ATrial) {
  const auto body = [] { EXPECT_SNAPSHOT_FILE("ran"); };
  EXPECT_EQ(assay::run({assay::test("inner", body)}).trials.size(), 1U);
}

TEST_PROPERTY(Any, Number, (int n)) {
  ASSERT_NE(setting("PROPERTY", ""), "fails");
  if (!setting("PROPERTY", "").empty()) {
    EXPECT_SNAPSHOT_FILE(n);
  }
}
