#include "run/resources.hpp"

#include <gmock/gmock.h>

namespace assay::detail {
namespace {

TEST(ResourceGroups, AreNamedToATestAsCTestDoes) {
  Resources resources(Resources::Units{{"gpus", {{"0", 2}, {"1", 4}}}, {"chips", {{"card0", 4}}}});
  const ResourceRequest taken =
      resources.take(parse_resource_groups({"gpus:4,chips:2", "2,gpus:1"}));
  EXPECT_THAT(resources.variables_for(taken),
              testing::UnorderedElementsAre(
                  "CTEST_RESOURCE_GROUP_COUNT=3", "CTEST_RESOURCE_GROUP_0=chips,gpus",
                  "CTEST_RESOURCE_GROUP_0_CHIPS=id:card0,slots:2",
                  "CTEST_RESOURCE_GROUP_0_GPUS=id:1,slots:4", "CTEST_RESOURCE_GROUP_1=gpus",
                  "CTEST_RESOURCE_GROUP_1_GPUS=id:0,slots:1", "CTEST_RESOURCE_GROUP_2=gpus",
                  "CTEST_RESOURCE_GROUP_2_GPUS=id:0,slots:1"));
  EXPECT_FALSE(resources.can_meet(parse_resource_groups({"gpus:1"})));
  EXPECT_TRUE(resources.could_ever_meet(parse_resource_groups({"gpus:1"})));
  resources.give_back(taken);
  EXPECT_TRUE(resources.can_meet(parse_resource_groups({"3,gpus:2"})));
}

TEST(ResourceGroups, ArePackedThoughTheFreestUnitIsTheWrongOne) {
  const Resources resources(Resources::Units{{"gpus", {{"0", 3}, {"1", 4}}}});
  EXPECT_TRUE(resources.can_meet(parse_resource_groups({"gpus:3,gpus:2,gpus:2"})));
  EXPECT_FALSE(resources.can_meet(parse_resource_groups({"gpus:5"})));
  EXPECT_FALSE(resources.can_meet(parse_resource_groups({"chips:1"})));
}

}  // namespace
}  // namespace assay::detail
