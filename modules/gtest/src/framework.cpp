// Assay's failures as GoogleTest's results, and the other way round.
#include <gtest/gtest-spi.h>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/gtest/install.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/trial/framework.hpp"
#include "registry.hpp"

namespace assay::detail {
namespace {

using ::testing::TestPartResult;

/// The failure of Assay's that is passing through GoogleTest on this thread.
struct Passing {
  const Failure* failure = nullptr;
  std::size_t text_size = 0;
  bool is_recorded = true;
};
thread_local Passing passing_through;

/// Reads the two values out of the messages of EXPECT_EQ, EXPECT_THAT and EXPECT_TRUE.
void add_values(Failure& failure) {
  const auto text = lines(failure.message);
  if (!text.empty() && text[0] == "Expected equality of these values:") {
    // Each operand is indented, and followed by its value unless it is a literal.
    constexpr std::string_view value_start = "    Which is: ";
    std::vector<std::string> values;
    for (std::size_t i = 1; i < text.size() && text[i].starts_with("  "); ++i) {
      if (!text[i].starts_with(value_start)) {
        values.emplace_back(text[i].substr(2));
      } else if (!values.empty()) {
        values.back() = text[i].substr(value_start.size());
      }
    }
    if (values.size() < 2) return;
    failure.actual.emplace(values[0]);
    failure.expected.emplace(values[1]);
    return;
  }
  for (const std::string_view line : text) {
    for (auto [start, value] : {std::pair{std::string_view("Expected: "), &failure.expected},
                                std::pair{std::string_view("  Actual: "), &failure.actual}}) {
      if (line.starts_with(start) && !*value) value->emplace(line.substr(start.size()));
    }
  }
  if (!failure.expected || !failure.actual) {
    failure.expected.reset();
    failure.actual.reset();
  }
}

Failure failure_in_result(const TestPartResult& result) {
  const std::string_view message = trim(result.message());
  if (const Failure* own = passing_through.failure) {
    // GoogleTest has added any SCOPED_TRACE.
    Failure failure = *own;
    failure.message += message.substr(std::min(passing_through.text_size, message.size()));
    return failure;
  }
  Failure failure{.kind = FailureKind::assertion, .message = std::string(message)};
  if (result.file_name() != nullptr) {
    failure.file = result.file_name();
    failure.line = result.line_number();
  } else if (message.starts_with("C++ exception") || message.starts_with("Unknown C++ exception")) {
    failure.kind = FailureKind::exception;
  }
  // FAIL() << "why" gives "Failed\nwhy", whose first line alone would be no summary.
  if (failure.message.starts_with("Failed\n")) failure.message.replace(0, 7, "Failed: ");
  add_values(failure);
  return failure;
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
  std::vector<TestPartResult>& results_ = registry::current_results();
  std::vector<TestPartResult> outer_results_;
};

class GoogleTest final : public Framework {
 public:
  void fail(const Failure& failure, Severity severity) override { pass(failure, severity, true); }
  void fail_unrecorded(const Failure& failure) override {
    pass(failure, Severity::nonfatal, false);
  }
  void skip(const std::string& reason) override {
    const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
    GTEST_MESSAGE_AT_(test != nullptr ? test->file() : nullptr, test != nullptr ? test->line() : 0,
                      reason.c_str(), TestPartResult::kSkip);
  }
  void intercept(FunctionRef<void()> body) override {
    const Interceptor interceptor;
    body();
  }
  std::string obstacle_to_sharing() override { return obstacle_to_late_fork(); }
  std::vector<std::string> flags_for_test() override {
    const auto name = registry::full_name(*::testing::UnitTest::GetInstance()->current_test_info());
    return {"--assay_test=" + name, "--assay_name=" + registered_name(name)};
  }
  std::vector<std::string> lookalikes(const std::string& name) override {
    return list_lookalikes(name);
  }
  void watch_mocks() override { detail::watch_mocks(); }
  void check_mocks() override { detail::check_mocks(); }

 private:
  static void pass(const Failure& failure, Severity severity, bool is_recorded) {
    const std::string file = locate_source(failure.file);
    const std::string text =
        replace_all(trim(describe_without_place(failure)), std::string(1, '\0'), "\\0");
    const Passing outer = std::exchange(passing_through, {&failure, text.size(), is_recorded});
    const auto type = severity == Severity::fatal ? TestPartResult::kFatalFailure
                                                  : TestPartResult::kNonFatalFailure;
    try {
      GTEST_MESSAGE_AT_(file.empty() ? nullptr : file.c_str(), failure.line, text.c_str(), type);
    } catch (...) {
      passing_through = outer;  // --gtest_throw_on_failure
      throw;
    }
    passing_through = outer;
  }
};

}  // namespace

void report_result(const TestPartResult& result) {
  const OwnWork exempt;
  if (result.skipped()) on_skip(std::string(trim(result.message())));
  if (!result.failed() || !passing_through.is_recorded) return;
  const Failure failure = failure_in_result(result);
  // A mock checks its expectations when it is destroyed.
  const bool is_unmet_expectation =
      failure.message.starts_with("Actual function ") &&
      failure.message.find("call count doesn't match") != std::string::npos;
  on_failure(failure, is_unmet_expectation);
}

bool install_gtest() {
  static GoogleTest framework;
  static const bool installed = (install_framework(framework), install_listener(), true);
  return installed;
}

}  // namespace assay::detail
