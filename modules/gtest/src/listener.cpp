// Follows GoogleTest's run, and under a supervisor sees that it runs just the test that was asked.
#include <cstdio>
#include <cstdlib>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/trial/framework.hpp"
#include "entry.hpp"
#include "registry.hpp"
#include "test_index.hpp"

namespace assay::detail {
namespace {

using registry::Entry;
using ::testing::UnitTest;

/// The listener below and its spacer: GoogleTest's printer is gone before they are counted.
constexpr std::size_t expected_listeners = 2;
/// The one test of a supervised process.
Entry own_test{};
/// Whether the run is between `hide_tests_other_than` and `show_hidden_tests`.
bool hides_other_tests = false;

class Listener final : public ::testing::EmptyTestEventListener {
 public:
  void OnTestProgramStart(const UnitTest& /*unit*/) override {
    Link* link = Link::current();
    if (link == nullptr) return;
    link->write(Event::running);
    // The supervisor prints the results. This is the latest moment, as a main may wrap the printer,
    // and it makes GoogleTest's loop over the listeners pass over the next one, the spacer.
    auto& listeners = UnitTest::GetInstance()->listeners();
    [[maybe_unused]] static const void* volatile printer = nullptr;
    if (auto* own = listeners.default_result_printer()) printer = listeners.Release(own);
  }

  void OnTestIterationStart(const UnitTest& /*unit*/, int iteration) override {
    Link* link = Link::current();
    if (link == nullptr || iteration > 0) return;
    std::vector<Entry> chosen = choose_among_filtered(link->request().test);
    registry::widen();
    const auto prepare = [&] {
      std::string obstacle = chosen.empty() ? "no test" : listeners_obstacle();
      if (obstacle.empty()) index_tests();
      return obstacle;
    };
    const auto choose = [&] {
      GTEST_FLAG_SET(filter, filter_for(link->request().test));
      chosen = find_tests(link->request().test);
    };
    is_late_fork_ = link->become_warm_parent(WarmPoint::before_tests, prepare, choose);
    for (const Entry& entry : chosen) registry::set_runs(entry, true);
    if (chosen.size() == 1) narrow_where_unseen(chosen.front());
    // A check in a static initialiser, or in main, came before there was anyone to tell.
    report_results_so_far();
    is_running_ = true;
  }

  void OnTestStart(const ::testing::TestInfo& test) override {
    const OwnWork exempt;
    registry::widen();
    has_failed_ = false;
    begin_test({shown_name(registry::full_name(test)), test.file() != nullptr ? test.file() : "",
                test.line()});
  }

  void OnTestPartResult(const ::testing::TestPartResult& result) override {
    has_failed_ = has_failed_ || result.failed();
    if (is_running_ || Link::current() == nullptr) report_result(result);
  }

  void OnTestEnd(const ::testing::TestInfo& test) override {
    // An earlier listener that throws keeps a result from the later ones.
    if (!has_failed_ && !test.result()->Passed()) report_results_so_far();
    // Tests of GoogleTest itself fail on purpose and then clear their result.
    if (Link* link = Link::current(); link != nullptr && has_failed_ && !test.result()->Failed()) {
      link->write(Event::erased);
    }
    end_test();
    if (narrows_early_) registry::narrow(own_test);
  }

  void OnTestIterationEnd(const UnitTest& /*unit*/, int /*iteration*/) override {
    if ((is_late_fork_ || hides_other_tests) && own_test.test != nullptr &&
        GTEST_FLAG_GET(repeat) == 1 && listeners_obstacle().empty()) {
      registry::narrow(own_test);
    }
  }

  void OnTestProgramEnd(const UnitTest& /*unit*/) override {
    Link* link = Link::current();
    if (link == nullptr) return;
    std::fflush(stdout);
    link->write(Event::finished);
  }

  static std::string listeners_obstacle() {
    return registry::listener_count() == expected_listeners ? "" : "a listener";
  }

 private:
  static void report_results_so_far() {
    for (const auto& result : std::vector(registry::current_results())) report_result(result);
  }

  /// A filter cannot name every test exactly, and a main may have widened it.
  static std::vector<Entry> choose_among_filtered(const std::string& name) {
    std::vector<Entry> chosen;
    registry::for_each_test([&](const Entry& entry) {
      if (!entry.test->should_run()) return;
      registry::set_runs(entry, false);
      if (registry::full_name(*entry.test) == name) chosen.push_back(entry);
    });
    return chosen;
  }

  void narrow_where_unseen(const Entry& entry) {
    own_test = entry;
    const bool is_stock =
        is_late_fork_ || Link::current()->request().warm_point == WarmPoint::after_table;
    narrows_early_ = is_stock && obstacle_to_late_fork().empty() &&
                     !registry::has_set_up_or_tear_down(*entry.suite) &&
                     GTEST_FLAG_GET(repeat) == 1;
    if (narrows_early_) {
      registry::narrow(entry);
    } else {
      std::atexit([] { registry::narrow(own_test); });
    }
  }

  bool is_running_ = false;
  bool has_failed_ = false;
  bool is_late_fork_ = false;
  bool narrows_early_ = false;
};

}  // namespace

void install_listener() {
  auto& listeners = UnitTest::GetInstance()->listeners();
  listeners.Append(new Listener());
  listeners.Append(new ::testing::EmptyTestEventListener());
}

void hide_tests_other_than(const std::string& name) {
  // The listener shows them again before any environment or suite is set up. Another listener would
  // be called sooner, and a shuffle counts on the whole list.
  const bool has_printer = UnitTest::GetInstance()->listeners().default_result_printer() != nullptr;
  if (name.empty() || registry::listener_count() != expected_listeners + (has_printer ? 1 : 0) ||
      GTEST_FLAG_GET(shuffle) || GTEST_FLAG_GET(list_tests)) {
    return;
  }
  const std::vector<Entry> found = registry::sift(name);
  hides_other_tests = found.size() == 1;
  if (hides_other_tests) registry::narrow(found.front());
}

void show_hidden_tests() {
  if (std::exchange(hides_other_tests, false)) registry::widen();
}

std::string obstacle_to_late_fork() {
  return registry::has_environments() ? "a global environment" : Listener::listeners_obstacle();
}

}  // namespace assay::detail
