// What short_cuts.cpp does, through GoogleTest's public interface alone.
#include <memory>

#include "adapter.hpp"

namespace assay::detail {
namespace {

using ::testing::TestPartResult;
using ::testing::UnitTest;

bool is_repeating_results = false;
int interceptors = 0;

std::vector<TestPartResult> bad_results() {
  std::vector<TestPartResult> results;
  for (int i = 0; i < current_result().total_part_count(); ++i) {
    const TestPartResult& result = current_result().GetTestPartResult(i);
    if (!result.passed()) results.push_back(result);
  }
  return results;
}

/// The only public way to take a result back is to make the whole anew.
void replace_results(const std::vector<TestPartResult>& results) {
  auto* const whole = const_cast<::testing::TestResult*>(&current_result());
  std::vector<::testing::TestProperty> properties;
  for (int i = 0; i < whole->test_property_count(); ++i) {
    properties.push_back(whole->GetTestProperty(i));
  }
  std::destroy_at(whole);
  std::construct_at(whole);
  for (const auto& property : properties) {
    ::testing::Test::RecordProperty(property.key(), property.value());
  }
  is_repeating_results = true;
  for (const TestPartResult& result : results) {
    GTEST_MESSAGE_AT_(result.file_name(), result.line_number(), result.message(), result.type());
  }
  is_repeating_results = false;
}

/// While one lives, the test has only the results from then on, and they are not printed.
class PublicInterceptor {
 public:
  PublicInterceptor() {
    ++interceptors;
    static auto* const printer = listeners_.default_result_printer();
    if (printer != nullptr && requested_test() == nullptr) printer_ = listeners_.Release(printer);
    if (!outer_results_.empty()) replace_results({});
  }
  ~PublicInterceptor() {
    if (!outer_results_.empty() || !bad_results().empty()) replace_results(outer_results_);
    if (printer_ != nullptr) {
      // At a test's end the last listener comes first, and Assay's prints before the verdict.
      listeners_.Append(printer_);
      listeners_.Append(listeners_.Release(own_listener));
    }
    --interceptors;
  }
  PublicInterceptor(const PublicInterceptor&) = delete;
  PublicInterceptor& operator=(const PublicInterceptor&) = delete;

 private:
  ::testing::TestEventListeners& listeners_ = UnitTest::GetInstance()->listeners();
  ::testing::TestEventListener* printer_ = nullptr;
  std::vector<TestPartResult> outer_results_ = bad_results();
};

}  // namespace

std::shared_ptr<void> intercept() { return std::make_shared<PublicInterceptor>(); }
bool is_echo() { return is_repeating_results; }
bool is_intercepting() { return interceptors > 0; }

// These are for forks, and a portable build has none.
bool has_used_mocks() { return true; }
std::string prepare_for_forks(int /*argc*/, char** /*argv*/) { return obstacle_to_forks(); }
void prepare_for_fork(const std::string& /*test*/, const std::string& /*filter_flag*/) {}
std::string obstacle_to_forks() { return "this build is portable"; }

/// The listener skips each other test that the filter has let through.
void attend(Moment /*moment*/) {}

}  // namespace assay::detail
