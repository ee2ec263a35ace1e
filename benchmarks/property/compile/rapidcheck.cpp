#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <vector>

RC_GTEST_PROP(List, EqualsItsCopy, (const std::vector<int>& xs)) {
  RC_ASSERT(std::vector(xs) == xs);
}
