// Trial values as GoogleTest tests.
#include <map>

#include "adapter.hpp"
#include "assay/gtest/install.hpp"

namespace assay::detail {
namespace {

/// From GoogleTest's name to the Trial's. Null until there is one, and never destroyed.
std::map<std::string, std::string>* trial_names = nullptr;

class TrialTest final : public ::testing::Test {
 public:
  explicit TrialTest(PlannedTest test) : test_(std::move(test)) {}
  void TestBody() override { test_.run(); }

 private:
  PlannedTest test_;
};

}  // namespace

bool register_trials(const std::vector<Trial>& trials) {
  if (trial_names == nullptr) trial_names = new std::map<std::string, std::string>();
  for (const Trial& trial : trials) {
    for (const PlannedTest& test : plan(trial)) {
      // "math/adds" is the test "adds" of the suite "math", and "adds" alone is in "Trial".
      const std::size_t slash = test.name.find('/');
      const std::string suite = slash == std::string::npos ? "Trial" : test.name.substr(0, slash);
      const std::string name = test.name.substr(slash + 1);
      (*trial_names)[std::string(suite).append(".").append(name)] = test.name;
      ::testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, test.position.file,
                              test.position.line,
                              [test]() -> ::testing::Test* { return new TrialTest(test); });
    }
  }
  return true;
}

std::string registered_name(const std::string& gtest_name) {
  if (trial_names == nullptr) return {};
  const auto found = trial_names->find(gtest_name);
  return found != trial_names->end() ? found->second : "";
}

}  // namespace assay::detail
