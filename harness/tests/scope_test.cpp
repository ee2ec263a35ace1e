// Which files `assay watch` and `assay coverage` take for the project's own.
#include <gmock/gmock.h>

#include "assay/system/files.hpp"
#include "assay/trial/context.hpp"
#include "coverage/own_sources.hpp"
#include "scale/inputs.hpp"
#include "watch/watch_scope.hpp"

namespace assay::detail {
namespace {

class ProjectFiles : public testing::Test {
 protected:
  std::string made(const std::string& name) const {
    os::publish_file(top + name, "");
    return top + name;
  }

  const std::string top = os::real_path(temp_dir());
};

TEST_F(ProjectFiles, MayLieBelowTheBuildFolder) {
  const Project project{.build_dir = top, .source_dir = top + "/src"};
  made("/CMakeCache.txt");
  const WatchScope scope({}, project, {});
  EXPECT_TRUE(scope.is_wanted(made("/src/own.cpp")));
  EXPECT_FALSE(scope.is_wanted(made("/generated.cpp")));
  EXPECT_TRUE(OwnSources(project, {}).has(top + "/src/own.cpp"));
  const TestCase test{.properties = {{"WORKING_DIRECTORY", top + "/src/data"}}};
  EXPECT_THAT(inputs_of(suite_like(test, project)).declared,
              testing::ElementsAre(top + "/src/data"));
}

TEST_F(ProjectFiles, AreWatchedInAFolderNamedTesting) {
  const WatchScope scope({}, {.build_dir = top + "/build", .source_dir = top}, {});
  EXPECT_TRUE(scope.is_wanted(top + "/Testing"));
  EXPECT_FALSE(scope.is_wanted(top + "/Testing/Temporary"));
}

TEST_F(ProjectFiles, AreNotThoseOfAnotherBuild) {
  made("/other/CMakeCache.txt");
  OwnSources own({.build_dir = top + "/build", .source_dir = top}, {});
  EXPECT_FALSE(own.has(made("/other/CMakeFiles/CompilerId.cpp")));
}

}  // namespace
}  // namespace assay::detail
