// Follows GoogleTest's run, and under a supervisor sees that it runs just the test that was asked.
#include <cstdlib>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "hooks.hpp"

namespace assay::detail {
namespace {

using ::testing::TestInfo;
using ::testing::TestSuite;
using ::testing::UnitTest;

void attend_if_supervised(Moment moment) {
  if (requested_test() != nullptr) attend(moment);
}

class Listener final : public ::testing::EmptyTestEventListener {
 public:
  void OnTestProgramStart(const UnitTest& /*unit*/) override {
    watch_for_death_tests();
    if (requested_test() == nullptr) return collect_sanitizer_reports();
    if (requested_test()->empty()) {
      // Its main has not passed on the flag that asks for a list.
      send_listing();
      std::exit(EXIT_SUCCESS);
    }
    begin_run();
    attend(Moment::run_begins);
    // The supervisor prints the results. This is the latest moment, as a main may wrap the printer,
    // and it makes GoogleTest's loop over the listeners pass over the next one, the spacer.
    auto& listeners = UnitTest::GetInstance()->listeners();
    [[maybe_unused]] static const void* volatile printer = nullptr;
    if (auto* own = listeners.default_result_printer()) printer = listeners.Release(own);
  }

  void OnTestIterationStart(const UnitTest& /*unit*/, int iteration) override {
    if (requested_test() == nullptr || iteration > 0) return;
    if (!become_parent_of_tests()) attend(Moment::tests_are_filtered);
    // A check in a static initialiser, or in main, came before there was anyone to tell.
    report_results_so_far();
    is_running_ = true;
  }

  void OnEnvironmentsSetUpStart(const UnitTest& /*unit*/) override {
    attend_if_supervised(Moment::environments_begin);
    begin_shared_set_up();
  }
  void OnEnvironmentsSetUpEnd(const UnitTest& /*unit*/) override {
    end_shared_set_up();
    attend_if_supervised(Moment::environments_end);
  }
  void OnTestSuiteStart(const TestSuite& /*suite*/) override {
    attend_if_supervised(Moment::suite_begins);
  }

  void OnTestStart(const TestInfo& test) override {
    const OwnWork exempt;
    has_failed_ = false;
    is_bystander_ = requested_test() != nullptr && full_name(test) != *requested_test();
    if (is_bystander_) GTEST_SKIP();
    attend_if_supervised(Moment::test_begins);
    listened_test = &test;
    begin_test(place_of(test));
  }

  void OnTestPartResult(const ::testing::TestPartResult& result) override {
    if (is_echo() || is_bystander_) return;
    has_failed_ = has_failed_ || (result.failed() && !is_intercepting());
    if (is_running_ || requested_test() == nullptr || is_intercepting()) report_result(result);
  }

  void OnTestEnd(const TestInfo& test) override {
    if (std::exchange(is_bystander_, false)) return;
    // An earlier listener that throws keeps a result from the later ones.
    if (!has_failed_ && !test.result()->Passed()) report_results_so_far();
    // Tests of GoogleTest itself fail on purpose and then clear their result.
    end_test(has_failed_ && !test.result()->Failed());
    listened_test = nullptr;
    attend_if_supervised(Moment::test_ends);
  }

  void OnTestSuiteEnd(const TestSuite& /*suite*/) override {
    attend_if_supervised(Moment::suite_ends);
  }
  void OnEnvironmentsTearDownStart(const UnitTest& /*unit*/) override {
    attend_if_supervised(Moment::environments_begin);
  }
  void OnEnvironmentsTearDownEnd(const UnitTest& /*unit*/) override {
    attend_if_supervised(Moment::environments_end);
  }

  void OnTestProgramEnd(const UnitTest& unit) override {
    if (requested_test() != nullptr) end_run(unit.Failed());
  }

 private:
  static void report_results_so_far() {
    for (int i = 0, count = current_result().total_part_count(); i < count; ++i) {
      report_result(::testing::TestPartResult(current_result().GetTestPartResult(i)));
    }
  }

  bool is_running_ = false;
  bool has_failed_ = false;
  bool is_bystander_ = false;
};

}  // namespace

void install_listener() {
  auto& listeners = UnitTest::GetInstance()->listeners();
  listeners.Append(own_listener = new Listener());
  listeners.Append(new ::testing::EmptyTestEventListener());
}

void before_all_tests() {
  if (requested_test() != nullptr && requested_test()->empty()) GTEST_FLAG_SET(output, "");
  if (requested_test() != nullptr && !awaits_tests()) attend(Moment::run_is_called);
}

void after_all_tests() {
  attend_if_supervised(Moment::run_returns);
  send_listing();
}

}  // namespace assay::detail
