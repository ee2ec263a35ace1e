// Round trips: whatever is written must be read back as it was.
#include <assay/property.hpp>
#include <sstream>

#include "pantry/store.hpp"
#include "pantry/words.hpp"

TEST_PROPERTY(Words, SplitUndoesJoin, (const pantry::Words& words),
              .examples = {{""}, {"two words", "\"", "\\"}}) {
  const std::string line = pantry::join_words(words);
  assay::label(line.find('"') == std::string::npos ? "plain" : "quoted");
  assay::note("the line: " + line);
  EXPECT_EQ(pantry::split_words(line), words);
}

TEST_PROPERTY(Store, ReadUndoesWrite, (const pantry::Store& store)) {
  std::stringstream file;
  pantry::write(store, file);
  EXPECT_EQ(pantry::read(file), store);
}
