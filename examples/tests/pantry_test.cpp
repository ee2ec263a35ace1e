// Unit tests: plain GoogleTest, with rows, subtests and snapshots where they help.
#include <assay/assay.hpp>
#include <sstream>

#include "pantry/protocol.hpp"

namespace {

using pantry::Words;

TEST_EACH(Words, SurviveALine, (const Words& words),
          std::vector{assay::named("none", Words{}), assay::named("plain", Words{"rice", "2kg"}),
                      assay::named("empty", Words{""}),
                      assay::named("awkward", Words{"olive oil", "\"best\"", "a\\b\nc"})}) {
  EXPECT_EQ(pantry::split_words(pantry::join_words(words)), words);
}

TEST(Words, AreQuotedOnlyWhereTheyMustBe) {
  EXPECT_SNAPSHOT(pantry::join_words({"set", "olive oil", "1l"}), "set \"olive oil\" 1l");
}

TEST(Words, NeedTheirClosingQuote) { EXPECT_IS_ERR(pantry::split_words("get \"olive oil")); }

TEST(Store, IsWrittenInOrder) {
  std::ostringstream text;
  pantry::write({{"salt", "a pinch"}, {"flour", "1kg"}, {"note", "buy eggs\nand milk"}}, text);
  EXPECT_SNAPSHOT_FILE(text.str());
}

TEST(Store, ComesBackFromItsFile) {
  const pantry::Store store = {{"olive oil", "1l"}, {"rice", ""}};
  const auto file = assay::temp_dir() / "shelf";
  pantry::save(store, file);
  EXPECT_EQ(pantry::load(file), store);
}

TEST(Protocol, FollowsAKeyThroughItsLife) {
  pantry::Store store;
  const auto ask = [&](const Words& request) {
    return pantry::to_line(pantry::execute(store, request));
  };

  assay::subtest("set", [&] { EXPECT_EQ(ask({"set", "tea", "green"}), "ok"); });
  assay::subtest("get", [&] { EXPECT_EQ(ask({"get", "tea"}), "ok green"); });
  assay::subtest("remove", [&] {
    EXPECT_EQ(ask({"remove", "tea"}), "ok");
    EXPECT_SNAPSHOT(ask({"get", "tea"}), "error \"no such key: tea\"");
  });
}

}  // namespace
