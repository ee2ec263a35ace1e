#include <gmock/gmock.h>

#include "system.hpp"

namespace assay::samples {
namespace {

TEST(CrossBuild, MakesItsOwnBinaryForTheHost) {
  if (sample_system() != "arm") GTEST_SKIP() << "./dev matrix arm runs it";
  SampleProject project(files_for_any_system(), cross_options("arm"));
  const Context sdk{.env = {"CXX=aarch64-linux-gnu-g++", "CXXFLAGS=-mcpu=cortex-a53"}};
  project.ctest({"-R", "Good.Passes"}, sdk).checked();
  EXPECT_THAT(project.build("update-snapshots", sdk).out, testing::HasSubstr("stale-file-1.snap"));
  project.ctest({"-R", "Stale"}, sdk).checked();
}

}  // namespace
}  // namespace assay::samples
