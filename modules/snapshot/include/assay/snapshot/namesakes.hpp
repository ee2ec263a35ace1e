// Two names can have one slug, and then their tests would share snapshot files. A test cannot know
// whether another keeps any, and its verdict must not depend on which others were run. So the rule
// goes by names alone: whatever keeps snapshot files needs a slug of its own in its module.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

class Scope;
struct Suite;

/// Says that two tests would share a file, and what to do.
std::string sharing_problem(std::string_view one, std::string_view other);

/// Why the running test, row or subtest `owner` may keep no snapshot file, or empty.
std::string find_namesake(Scope& owner, const Suite& suite);

struct TestsOfSuite {
  const Suite* suite;
  std::vector<std::string_view> names = {};  ///< Those that their files are named after.
};

/// A test sees only its own executable. This leaves word, in `state_dir`, of the namesakes that
/// tests have in the other executables of their module.
void publish_namesakes(const std::vector<TestsOfSuite>& suites, const std::string& state_dir);

}  // namespace assay::detail
