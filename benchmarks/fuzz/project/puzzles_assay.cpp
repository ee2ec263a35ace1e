// Each puzzle as a property, with the default generators of its parameters.
#include <assay/property.hpp>

#include "puzzles.hpp"

namespace puzzles {

ASSAY_DERIVE(Tree, tag, children);

#define PUZZLE_PROPERTY(name, parameters, arguments) \
  TEST_PROPERTY(Puzzle, name, parameters, .shrinks = 0) { EXPECT_FALSE(name arguments); }
PUZZLES(PUZZLE_PROPERTY)

}  // namespace puzzles
