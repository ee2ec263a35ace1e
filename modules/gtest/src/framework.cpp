// Assay's failures as GoogleTest's results, and the other way round.
#include <algorithm>
#include <cstdlib>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/gtest/install.hpp"
#include "assay/trial/reporting.hpp"
#include "hooks.hpp"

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

/// For the two ways in which GoogleTest's printer hides a value.
void add_advice(Failure& failure) {
  const auto has = [&](const char* text) {
    return failure.message.find(text) != std::string::npos;
  };
  if (has("-byte object <") && !has("ASSAY_DERIVE")) {
    failure.message +=
        "\nTo see a value in place of its bytes, compare with EXPECT_SAME, or make its type "
        "printable: use ASSAY_DERIVE, or give it an operator<< or a PrintTo.";
  } else if (failure.expected && failure.expected == failure.actual &&
             failure.expected->find(", ... }") != std::string::npos) {
    failure.message +=
        "\nGoogleTest has cut both values before they differ. EXPECT_SAME shows the difference.";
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
    if (is_supervised()) add_current_exception(failure);
  }
  // FAIL() << "why" gives "Failed\nwhy", whose first line alone would be no summary.
  if (failure.message.starts_with("Failed\n")) failure.message.replace(0, 7, "Failed: ");
  add_values(failure);
  add_advice(failure);
  return failure;
}

class GoogleTest final : public Framework {
 public:
  void fail(const Failure& failure, const std::string& text, Severity severity,
            bool comes_back) override {
    const Passing outer = std::exchange(passing_through, {&failure, text.size(), comes_back});
    const auto type = severity == Severity::fatal ? TestPartResult::kFatalFailure
                                                  : TestPartResult::kNonFatalFailure;
    try {
      GTEST_MESSAGE_AT_(failure.file.empty() ? nullptr : failure.file.c_str(), failure.line,
                        text.c_str(), type);
    } catch (...) {
      passing_through = outer;  // --gtest_throw_on_failure
      throw;
    }
    passing_through = outer;
  }
  void skip(const std::string& reason) override {
    const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
    GTEST_MESSAGE_AT_(test != nullptr ? test->file() : nullptr, test != nullptr ? test->line() : 0,
                      reason.c_str(), TestPartResult::kSkip);
  }
  void leave() override {
#ifdef ASSAY_LEAVES_BY_EXCEPTION
    struct Skipping : ::testing::AssertionException, Leaving {
      using AssertionException::AssertionException;
    };
    throw Skipping(TestPartResult(TestPartResult::kSkip, nullptr, 0, ""));
#endif
  }

  std::optional<RunningTest> running_test() override {
    // Asking for the test takes a lock that a failing check holds, as it may at a crash.
    const ::testing::UnitTest& unit = *::testing::UnitTest::GetInstance();
    const ::testing::TestInfo* test =
        listened_test != nullptr ? listened_test : unit.current_test_info();
    if (test == nullptr) return std::nullopt;
    return RunningTest{full_name(*test), place_of(*test), unit.original_working_dir()};
  }
  bool is_in_death_test() override {
#if GTEST_HAS_DEATH_TEST
    return ::testing::internal::InDeathTestChild() ||
           !GTEST_FLAG_GET(internal_run_death_test).empty();
#else
    return false;
#endif
  }
  std::vector<std::string> lookalikes(const std::string& name) override {
    std::vector<std::string> names;
    for (const Entry& entry : tests_like(name)) names.push_back(place_of(*entry.test).name);
    return names;
  }

  std::shared_ptr<void> intercept() override { return detail::intercept(); }
  bool has_used_mocks() override { return detail::has_used_mocks(); }
  std::string prepare_for_forks(int argc, char** argv) override {
    return detail::prepare_for_forks(argc, argv);
  }
  void prepare_for_fork(const std::string& test, const std::string& filter_flag) override {
    detail::prepare_for_fork(test, filter_flag);
  }
  std::string obstacle_to_forks() override { return detail::obstacle_to_forks(); }
};

}  // namespace

void report_result(const TestPartResult& result) {
  const OwnWork exempt;
  if (result.skipped()) {
    std::string_view reason = trim(result.message());
    // GoogleTest 1.10 puts this before the reason.
    if (reason == "Skipped" || reason.starts_with("Skipped\n")) reason = trim(reason.substr(7));
    on_skip(std::string(reason));
  }
  if (!result.failed() || !passing_through.is_recorded) return;
  const Failure failure = failure_in_result(result);
  // A mock checks its expectations when it is destroyed.
  const bool is_unmet_expectation =
      failure.message.starts_with("Actual function ") &&
      failure.message.find("call count doesn't match") != std::string::npos;
  on_failure(failure, is_unmet_expectation      ? Origin::mock_destructor
                      : result.fatally_failed() ? Origin::fatal_check
                                                : Origin::check);
}

bool install_gtest() {
  static GoogleTest framework;
  static const bool installed = (install_framework(framework), install_listener(), true);
  return installed;
}

void at_program_start(int argc, char** argv, bool is_first) {
  before_initialisers(
      argc, argv, !is_first || ::testing::UnitTest::GetInstance()->total_test_suite_count() > 0);
}

void after_initialisers() {
  install_gtest();
  if (requested_test() != nullptr && requested_test()->empty()) std::atexit(send_listing);
}

}  // namespace assay::detail
