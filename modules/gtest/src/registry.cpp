#include "registry.hpp"

namespace assay::detail::registry {
namespace {

using ::testing::TestInfo;
using ::testing::TestSuite;
using ::testing::UnitTest;

/// GoogleTest installs no header for the classes that these two mirror.
/// The members of UnitTestImpl that come just before its parameterized_test_registry_.
struct SuiteLists {
  std::vector<::testing::Environment*> environments;
  std::vector<TestSuite*> suites;
  std::vector<int> order;
};
struct Repeater : ::testing::EmptyTestEventListener {
  bool forwarding;
  std::vector<::testing::TestEventListener*> listeners;
};

/// Null in a GoogleTest that is laid out otherwise, where tests then run without the short cuts.
SuiteLists* suite_lists() {
  UnitTest& unit = *UnitTest::GetInstance();
  auto* lists = reinterpret_cast<SuiteLists*>(&unit.parameterized_test_registry()) - 1;
  const auto count = static_cast<std::size_t>(unit.total_test_suite_count());
  return count > 0 && lists->suites.size() == count && lists->order.size() == count ? lists
                                                                                    : nullptr;
}

/// The lists that GoogleTest is not seeing. Never destroyed, and so no leak.
struct Hidden {
  TestSuite* suite = nullptr;
  std::vector<TestSuite*> suites;
  std::vector<int> suite_order{0};
  std::vector<TestInfo*> tests;
  std::vector<int> test_order{0};
  bool narrowed = false;
};
Hidden* hidden = nullptr;

void exchange_lists(SuiteLists& lists) {
  lists.suites.swap(hidden->suites);
  lists.order.swap(hidden->suite_order);
  hidden->suite->test_info_list_.swap(hidden->tests);
  hidden->suite->test_indices_.swap(hidden->test_order);
  hidden->narrowed = !hidden->narrowed;
}

}  // namespace

std::string full_name(const TestInfo& test) {
  return std::string(test.test_suite_name()).append(".").append(test.name());
}

void for_each_test(FunctionRef<void(const Entry&)> visit) {
  UnitTest& unit = *UnitTest::GetInstance();
  for (int i = 0; i < unit.total_test_suite_count(); ++i) {
    TestSuite* suite = unit.GetMutableTestSuite(i);
    for (TestInfo* test : suite->test_info_list_) visit({suite, test});
  }
}

std::vector<Entry> sift(std::string_view name) {
  const auto is_off = [](std::string_view part) {
    return part.starts_with("DISABLED_") || part.find("/DISABLED_") != std::string_view::npos;
  };
  std::vector<Entry> found;
  for_each_test([&](const Entry& entry) {
    const std::string& suite = entry.suite->name_;
    const std::string& test = entry.test->name_;
    if (is_off(suite) || is_off(test)) entry.test->is_disabled_ = true;
    if (name.size() == suite.size() + 1 + test.size() && name.ends_with(test) &&
        name.starts_with(suite) && name[suite.size()] == '.') {
      found.push_back(entry);
    }
  });
  return found;
}

bool is_disabled(const TestInfo& test) { return test.is_disabled_; }

void set_runs(const Entry& entry, bool runs) {
  entry.test->should_run_ = runs;
  entry.test->matches_filter_ = runs;
  entry.suite->should_run_ = runs;
}

std::vector<::testing::TestPartResult>& current_results() {
  const UnitTest& unit = *UnitTest::GetInstance();
  const ::testing::TestResult* result = &unit.ad_hoc_test_result();
  if (const TestSuite* suite = unit.current_test_suite()) result = &suite->ad_hoc_test_result();
  if (const TestInfo* test = unit.current_test_info()) result = test->result();
  return const_cast<::testing::TestResult*>(result)->test_part_results_;
}

std::size_t listener_count() {
  constexpr std::size_t offset_of_list = sizeof(Repeater) - sizeof(Repeater::listeners);
  const auto* repeater =
      reinterpret_cast<const char*>(UnitTest::GetInstance()->listeners().repeater());
  return reinterpret_cast<const decltype(Repeater::listeners)*>(repeater + offset_of_list)->size();
}

bool has_environments() {
  const SuiteLists* lists = suite_lists();
  return lists == nullptr || !lists->environments.empty();
}

bool has_set_up_or_tear_down(const TestSuite& suite) {
  return suite.set_up_tc_ != nullptr || suite.tear_down_tc_ != nullptr;
}

void narrow(const Entry& entry) {
  if (hidden == nullptr) {
    hidden = new Hidden{.suite = entry.suite, .suites = {entry.suite}, .tests = {entry.test}};
  }
  if (SuiteLists* lists = suite_lists(); lists != nullptr && !hidden->narrowed)
    exchange_lists(*lists);
}

void widen() {
  if (hidden != nullptr && hidden->narrowed) exchange_lists(*suite_lists());
}

}  // namespace assay::detail::registry
