// Everything that touches GoogleTest's private members, which this file is compiled to see.
//
// GoogleTest walks all registered tests several times in a run, and destroys them all at exit. In a
// process that runs one test of thousands that is most of the cost, so the others are hidden,
// except while the program's own code runs. The compiler checks the members of the classes that
// GoogleTest has headers for. Those of the others are found by what they hold, and then tried.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <unordered_map>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "assay/system/start_watch.hpp"

// GoogleTest's ScopedFakeTestPartResultReporter. The two fused files that releases before 1.12
// could make have no header for it, and one that is installed on the machine is of another release.
// So for those releases, which will not change, it is declared here.
#if !defined(ASSAY_GTEST_IS_BEFORE_1_12) && __has_include(<gtest/gtest-spi.h>)
#include <gtest/gtest-spi.h>
#else
namespace testing {

class GTEST_API_ ScopedFakeTestPartResultReporter : public TestPartResultReporterInterface {
 public:
  enum InterceptMode { INTERCEPT_ONLY_CURRENT_THREAD, INTERCEPT_ALL_THREADS };
  ScopedFakeTestPartResultReporter(InterceptMode mode, TestPartResultArray* results);
  ~ScopedFakeTestPartResultReporter() override;
  void ReportTestPartResult(const TestPartResult& result) override;

 private:
  [[maybe_unused]] InterceptMode mode_;
  [[maybe_unused]] void* pointers_[2];
};

}  // namespace testing
#endif

namespace testing::internal {
// NOLINTNEXTLINE(readability-redundant-declaration): weak, for a program without GoogleMock
[[gnu::weak]] GTEST_API_ GTEST_DECLARE_STATIC_MUTEX_(g_gmock_mutex);
}  // namespace testing::internal

namespace assay::detail {
namespace {

using ::testing::TestEventListener;
using ::testing::TestInfo;
using ::testing::TestPartResult;
using ::testing::TestSuite;
using ::testing::UnitTest;
using SuitesByName = std::unordered_map<std::string, TestSuite*>;

/// The first vector in `memory` that has `size` items and `fits`; null if there is none.
template <class T, class Fits>
[[gnu::no_sanitize_address]] std::vector<T>* find_vector(std::span<char> memory, std::size_t size,
                                                         const Fits& fits) {
  if (!os::may_read_padding()) return nullptr;
  auto* const end = reinterpret_cast<std::uintptr_t*>(memory.data() + memory.size());
  for (auto* word = reinterpret_cast<std::uintptr_t*>(memory.data()); word + 2 <= end; ++word) {
    if (word[1] - word[0] != size * sizeof(T) || word[0] % alignof(T) != 0 ||
        !os::is_readable(word, sizeof(std::vector<T>)) ||
        !os::is_readable(reinterpret_cast<void*>(word[0]), size * sizeof(T))) {
      continue;
    }
    auto* const found = reinterpret_cast<std::vector<T>*>(word);
    if (found->size() == size && fits(*found)) return found;
  }
  return nullptr;
}

/// Where GoogleTest keeps what it has no header for.
struct Insides {
  const std::vector<TestEventListener*>* listeners = nullptr;
  std::vector<TestSuite*>* suites = nullptr;
  std::vector<int>* order = nullptr;
  SuitesByName* by_name = nullptr;  ///< From 1.15.
  std::vector<std::string>* arguments = nullptr;
  bool has_looked = false;
} insides;

/// The lists that GoogleTest is not seeing. Never destroyed, and so no leak.
struct Hidden {
  Entry own = {};
  std::vector<TestSuite*> suites = {nullptr};
  std::vector<int> suite_order = {0};
  SuitesByName by_name;
  std::vector<TestInfo*> tests = {nullptr};
  std::vector<int> test_order = {0};
  bool is_hiding = false;
  /// Whether the run goes by the short lists.
  bool is_in_use = false;
  /// In a warm parent: the tests of the next fork.
  std::vector<Entry> chosen;
  /// Also how many suites its index has, and how many tests the chosen one's.
  int indexed_suites = 0;
  std::size_t indexed_siblings = 0;
};
Hidden& hidden() {
  static auto* const instance = new Hidden();
  return *instance;
}

void set_hiding(bool hides);

bool find_lists() {
  UnitTest& unit = *UnitTest::GetInstance();
  const auto count = static_cast<std::size_t>(unit.total_test_suite_count());
  if (count == 0 || std::exchange(insides.has_looked, true)) return insides.order != nullptr;
  // In every version, the lists come before this member.
  char* const end = reinterpret_cast<char*>(&unit.parameterized_test_registry());
  auto* const suites = find_vector<TestSuite*>(
      {reinterpret_cast<char*>(unit.impl()), end}, count, [&](const auto& found) {
        return found.back() == unit.GetTestSuite(static_cast<int>(count - 1));
      });
  if (suites == nullptr) return false;
  char* const after = reinterpret_cast<char*>(suites + 1);
  auto* const order = find_vector<int>({after, end}, count, [&](const auto& found) {
    return found.front() == 0 && found.back() == static_cast<int>(count - 1);
  });
  if (order == nullptr) return false;
  if (auto* const between = reinterpret_cast<SuitesByName*>(after);
      static_cast<void*>(between + 1) == order && between->size() == count) {
    insides.by_name = between;
  }

  std::vector<TestSuite*> one = {suites->front()};
  std::vector<int> none = {-1};
  suites->swap(one);
  order->swap(none);
  const bool works = unit.total_test_suite_count() == 1 && unit.GetTestSuite(0) == nullptr;
  suites->swap(one);
  order->swap(none);
  insides.suites = suites;
  insides.order = works ? order : nullptr;
  // What GoogleTest cannot see, it does not destroy.
  if (works) std::atexit([] { set_hiding(hidden().own.test != nullptr); });
  return works;
}

void set_hiding(bool hides) {
  Hidden& lists = hidden();
  if (std::exchange(lists.is_hiding, hides) == hides) return;
  if (hides) {
    lists.suites.front() = lists.own.suite;
    lists.tests.front() = lists.own.test;
  }
  insides.suites->swap(lists.suites);
  insides.order->swap(lists.suite_order);
  if (insides.by_name != nullptr) insides.by_name->swap(lists.by_name);
  lists.own.suite->test_info_list_.swap(lists.tests);
  lists.own.suite->test_indices_.swap(lists.test_order);
}

/// Beside Assay's two and GoogleTest's printer.
bool has_other_listeners() {
  auto& listeners = UnitTest::GetInstance()->listeners();
  const std::size_t count = listeners.default_result_printer() != nullptr ? 3 : 2;
  if (insides.listeners == nullptr) {
    constexpr std::size_t most_bytes = 40;
    insides.listeners = find_vector<TestEventListener*>(
        {reinterpret_cast<char*>(listeners.repeater()), most_bytes}, count,
        [](const auto& found) { return std::ranges::count(found, own_listener) == 1; });
  }
  return insides.listeners == nullptr || insides.listeners->size() != count;
}

/// Also marks the disabled tests, which is all that GoogleTest's filter would change in the others.
void find_own_test(const std::string& name) {
  Hidden& lists = hidden();
  const bool is_indexed = lists.own.test != nullptr &&
                          lists.own.suite->test_info_list_.size() == lists.indexed_siblings;
  std::size_t count = is_indexed ? 1 : 0;
  const auto visit = [&](const Entry& entry) {
    if (is_disabled(*entry.test)) entry.test->is_disabled_ = true;
    if (!has_name(entry, name) || (is_indexed && entry.test == lists.own.test)) return;
    lists.own = entry;
    ++count;
  };
  for_each_test(visit, is_indexed ? lists.indexed_suites : 0);
  if (count != 1) lists.own = {};
}

void hide_others(const std::string& name) {
  Hidden& lists = hidden();
  // Another listener would see the short lists, and a shuffle or a repeat counts on the whole.
  if (lists.is_in_use || name.empty() || has_other_listeners() || GTEST_FLAG_GET(shuffle) ||
      GTEST_FLAG_GET(repeat) != 1 || GTEST_FLAG_GET(list_tests)) {
    return;
  }
  if (!find_lists()) return report_slowness("Assay cannot find the lists of this GoogleTest");
  find_own_test(name);
  lists.is_in_use = lists.own.test != nullptr;
  set_hiding(lists.is_in_use);
}

void set_runs(const Entry& entry, bool runs) {
  entry.test->should_run_ = entry.test->matches_filter_ = entry.suite->should_run_ = runs;
}

/// A filter cannot name every test exactly, and a main may have widened it.
void keep_only(const std::string& name) {
  std::vector<Entry> chosen;
  for_each_test([&](const Entry& entry) {
    if (!entry.test->should_run_) return;
    if (has_name(entry, name)) return chosen.push_back(entry);
    set_runs(entry, false);
  });
  for (const Entry& entry : chosen) set_runs(entry, true);
  if (hidden().is_in_use) return;
  hidden().own = chosen.size() == 1 && find_lists() ? chosen.front() : Entry();
}

/// While one lives, results go to Assay and to a list of their own, where HasFailure() finds them.
class Interceptor final : public ::testing::ScopedFakeTestPartResultReporter {
 public:
  Interceptor() : ScopedFakeTestPartResultReporter(INTERCEPT_ALL_THREADS, nullptr) {
    results_.swap(outer_results_);
  }
  ~Interceptor() override { results_.swap(outer_results_); }
  Interceptor(const Interceptor&) = delete;
  Interceptor& operator=(const Interceptor&) = delete;

  void ReportTestPartResult(const TestPartResult& result) override {
    if (result.passed()) return;
    const OwnWork exempt;
    results_.push_back(result);
    report_result(result);
  }

 private:
  std::vector<TestPartResult>& results_ =
      const_cast<::testing::TestResult&>(current_result()).test_part_results_;
  std::vector<TestPartResult> outer_results_;
};

/// GoogleMock takes this lock for each use of a mock, and the lock remembers who had it.
template <class Lock>
bool was_taken(Lock* lock) {
  if constexpr (requires { lock->owner_ = {}; }) {
    return lock != nullptr && std::exchange(lock->owner_, {}) != decltype(lock->owner_){};
  } else {
    return lock != nullptr;
  }
}

}  // namespace

std::shared_ptr<void> intercept() { return std::make_shared<Interceptor>(); }
bool is_echo() { return false; }
bool is_intercepting() { return false; }
bool has_used_mocks() { return was_taken(&::testing::internal::g_gmock_mutex); }

std::string prepare_for_forks(int argc, char** argv) {
  if (argv != nullptr) {
    ::testing::InitGoogleTest(&argc, argv);
    // A test may start the executable again with these, so each fork must have its own filter
    // there.
    const std::vector<std::string> arguments = ::testing::internal::GetArgvs();
    const auto is_same = [](const std::string& found, const std::string& argument) {
      return found.size() == argument.size() && os::is_readable(found.data(), found.size() + 1) &&
             found == argument;
    };
    const auto are_they = [&](const std::vector<std::string>& found) {
      return std::ranges::equal(found, arguments, is_same);
    };
    os::stop_watching();
    os::for_each_static_memory([&](std::span<char> memory) {
      if (insides.arguments != nullptr) return;
      insides.arguments = find_vector<std::string>(memory, arguments.size(), are_they);
    });
    if (insides.arguments == nullptr) return "Assay cannot find the arguments of this GoogleTest";
    const std::string filter = std::exchange((*insides.arguments)[1], "");
    const bool works = ::testing::internal::GetArgvs()[1].empty();
    (*insides.arguments)[1] = filter;
    if (!works) return "Assay cannot find the arguments of this GoogleTest";
  }
  os::stop_watching();
  for_each_test([](const Entry& entry) { entry.test->is_disabled_ = is_disabled(*entry.test); });
  hidden().indexed_suites = UnitTest::GetInstance()->total_test_suite_count();
  find_lists();
  has_other_listeners();
  return {};
}

void prepare_for_fork(const std::string& test, const std::string& filter_flag) {
  Hidden& lists = hidden();
  if (!filter_flag.empty()) {
    set_hiding(lists.is_in_use = false);
    if (lists.chosen.empty()) for_each_test([](const Entry& entry) { set_runs(entry, false); });
    for (const Entry& entry : lists.chosen) set_runs(entry, false);
  }
  const std::string registered = registered_name(test);
  lists.chosen = tests_like(registered.empty() ? test : registered);
  std::erase_if(lists.chosen, [&](const Entry& entry) { return !has_name(entry, test); });
  lists.own = lists.chosen.size() == 1 ? lists.chosen.front() : Entry();
  if (lists.own.test != nullptr) lists.indexed_siblings = lists.own.suite->test_info_list_.size();
  if (filter_flag.empty()) return;

  (*insides.arguments)[1] = filter_flag;
  GTEST_FLAG_SET(filter, filter_flag.substr(filter_flag.find('=') + 1));
  for (const Entry& entry : lists.chosen) {
    set_runs(entry, !is_disabled(*entry.test) || GTEST_FLAG_GET(also_run_disabled_tests));
  }
  hide_others(test);
}

std::string obstacle_to_forks() {
  if (UnitTest::GetInstance()->test_to_run_count() == 0) return "its first test does not run";
  return has_other_listeners() ? "it has a listener" : "";
}

void attend(Moment moment) {
  Hidden& lists = hidden();
  if (moment == Moment::run_is_called) return hide_others(*requested_test());
  if (moment == Moment::tests_are_filtered) return keep_only(*requested_test());
  if (!lists.is_in_use) return;
  // The loop over a suite's tests must end with the list that it began with.
  const bool suite_sees_all =
      lists.own.suite->set_up_tc_ != nullptr || lists.own.suite->tear_down_tc_ != nullptr;
  if (moment == Moment::run_returns || (moment == Moment::run_begins && has_other_listeners())) {
    lists.is_in_use = false;
  }
  set_hiding(lists.is_in_use && moment != Moment::environments_begin &&
             moment != Moment::test_begins &&
             !(suite_sees_all && (moment == Moment::suite_begins || moment == Moment::test_ends)));
}

}  // namespace assay::detail
