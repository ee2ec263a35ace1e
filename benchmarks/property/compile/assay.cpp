#include <assay/property.hpp>
#include <vector>

TEST_PROPERTY(List, EqualsItsCopy, (const std::vector<int>& xs)) { EXPECT_EQ(std::vector(xs), xs); }
