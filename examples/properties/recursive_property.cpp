// A derived recursive type. A line is itself a word, so lines nest, each level quoting the last.
#include <assay/property.hpp>

#include "pantry/words.hpp"

namespace {

struct Nested {
  std::variant<std::string, std::vector<Nested>> content;
};
ASSAY_DERIVE(Nested, content);

// Each level doubles the backslashes, so a test that goes deep must bound the depth itself.
constexpr int max_depth = 6;

int depth_of(const Nested& nested) {
  int deepest = 0;
  if (const auto* parts = std::get_if<std::vector<Nested>>(&nested.content)) {
    for (const Nested& part : *parts) deepest = std::max(deepest, 1 + depth_of(part));
  }
  return deepest;
}

std::string to_word(const Nested& nested) {
  if (const auto* text = std::get_if<std::string>(&nested.content)) return *text;
  pantry::Words words;
  for (const Nested& part : std::get<std::vector<Nested>>(nested.content))
    words.push_back(to_word(part));
  return pantry::join_words(words);
}

void expect_word_holds(const std::string& word, const Nested& nested) {
  if (const auto* text = std::get_if<std::string>(&nested.content)) {
    EXPECT_EQ(word, *text);
    return;
  }
  const auto& parts = std::get<std::vector<Nested>>(nested.content);
  const auto words = pantry::split_words(word);
  ASSERT_TRUE(words.has_value());
  ASSERT_EQ(words->size(), parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) expect_word_holds((*words)[i], parts[i]);
}

TEST_PROPERTY(Words, Nest, (const Nested& nested, assay::Choices& c)) {
  c.assume(depth_of(nested) <= max_depth);
  assay::label("depth " + std::to_string(depth_of(nested)));
  expect_word_holds(to_word(nested), nested);
}

}  // namespace
