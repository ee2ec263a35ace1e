// What the macros of test.hpp, property.hpp and snapshot.hpp stand on, and EXPECT_SAME, which all
// three give.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <type_traits>

#include "assay/base/own_work.hpp"
#include "assay/property/shape.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/compare.hpp"
#include "assay/snapshot/print.hpp"

namespace assay::detail {

/// By Assay's printer where it knows the type, and else by GoogleTest's, which knows them all.
template <class T>
std::string show(const T& value) {
  if constexpr (can_show<T>()) {
    return print(value);
  } else {
    const std::string text = ::testing::PrintToString(value);
    const bool is_raw = text.find("-byte object <") != std::string::npos;
    return is_raw ? text + " " + std::string(unprintable_input) : text;
  }
}

/// A pointer that is compared by what it points at. Only a whole argument is, since one in a struct
/// may be the start of an array.
template <class T>
concept PointsAtValue =
    std::is_pointer_v<T> && !printing::CString<T> && can_show<printing::Pointee<T>>();

template <class T>
void print_compared(Printer& out, const T& value) {
  if constexpr (PointsAtValue<T>) {
    value != nullptr ? out.value(*value) : out.text("nullptr");
  } else if constexpr (can_show<T>()) {
    out.value(value);
  } else {
    out.text(show(value));
  }
}

template <class Actual, class Expected = Actual>
SnapshotVerdict check_same(Position position, const char* arguments, const Actual& actual,
                           const Expected& expected) {
  if constexpr (PointsAtValue<Actual> && PointsAtValue<Expected>) {
    if (comparing::same_pointee(actual, expected, nullptr)) return {};
  } else {
    if (comparing::same(actual, expected)) return {};
  }
  return not_same(position, arguments, [&](Printer& ours, Printer& theirs) {
    print_compared(ours, actual);
    print_compared(theirs, expected);
  });
}

template <class T>
bool holds_success(const T& result) {
  if constexpr (requires { result.has_value(); }) {
    return result.has_value();
  } else if constexpr (requires { result.ok(); }) {
    return result.ok();
  } else if constexpr (requires { result.is_ok(); }) {
    return result.is_ok();
  } else {
    static_assert(
        requires {
          result.message();
          !result;
        },
        "EXPECT_IS_OK and EXPECT_IS_ERR take a type with has_value(), ok() or is_ok(), "
        "or one like std::error_code.");
    return !result;
  }
}

template <class T>
std::string show_result(const T& result) {
  if (holds_success(result)) {
    if constexpr (
        requires { show(result.value()); } && !requires { result.message(); }) {
      return "the value " + show(result.value());
    } else {
      return "no error";
    }
  }
  if constexpr (requires { result.error().message(); }) {
    return "the error " + show(result.error().message());
  } else if constexpr (requires { show(result.error()); }) {
    return "the error " + show(result.error());
  } else if constexpr (requires { result.status().message(); }) {
    return "the error " + show(result.status().message());
  } else if constexpr (requires { result.message(); }) {
    return "the error " + show(result.message());
  } else {
    return "no value";
  }
}

template <class T>
::testing::AssertionResult check_result(bool wanted, const char* text, const T& result) {
  if (holds_success(result) == wanted) return ::testing::AssertionSuccess();
  const OwnWork exempt;
  return ::testing::AssertionFailure() << text << (wanted ? " is not ok" : " is not an error")
                                       << "\nExpected: " << (wanted ? "success" : "an error")
                                       << "\n  Actual: " << show_result(result);
}

/// Durations count in `Unit`, their finest, so that nothing is rounded.
template <class Unit, class T>
long double widened(const T& value) {
  if constexpr (printing::Duration<Unit>) {
    return static_cast<long double>(Unit(value).count());
  } else {
    return static_cast<long double>(value);
  }
}

template <class A, class B, class Tolerance>
::testing::AssertionResult check_close(const char* a_text, const char* b_text, const A& a,
                                       const B& b, const Tolerance& tolerance) {
  using Unit = typename std::conditional_t<printing::Duration<A>, std::common_type<A, B, Tolerance>,
                                           std::type_identity<void>>::type;
  const long double wide_a = widened<Unit>(a);
  const long double wide_b = widened<Unit>(b);
  const long double allowed = widened<Unit>(tolerance);
  const bool finite = std::isfinite(wide_a) && std::isfinite(wide_b);
  const bool equal = wide_a <= wide_b && wide_b <= wide_a;
  // In the operands' own precision, so that a difference that equals the tolerance there holds.
  using Real = std::conditional_t<std::is_floating_point_v<std::common_type_t<A, B>>,
                                  std::common_type_t<A, B>, long double>;
  const auto distance = static_cast<Real>(wide_a < wide_b ? wide_b - wide_a : wide_a - wide_b);
  if (allowed >= 0 && (equal || (finite && static_cast<long double>(distance) <= allowed))) {
    return ::testing::AssertionSuccess();
  }
  const OwnWork exempt;
  return ::testing::AssertionFailure()
         << a_text << " is not within " << show(tolerance) << " of " << b_text
         << "\nExpected: " << show(b) << "\n  Actual: " << show(a);
}

/// `=` binds less tightly than `<<`, so it gets the user's whole message.
struct SnapshotReporter {
  // Not an aggregate: a comma in braces would split the argument of an outer macro.
  SnapshotReporter(const SnapshotVerdict& result, bool is_fatal)
      : verdict(result), fatal(is_fatal) {}
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  void operator=(const ::testing::Message& message) const {
    verdict.report(message.GetString(), fatal);
  }
  const SnapshotVerdict& verdict;
  bool fatal;
};

/// The test that GoogleTest makes: one of Fixture's suite, but no Fixture, as each case or row
/// has its own.
template <class Fixture>
class FixtureHost : public ::testing::Test {
  using Resolver = ::testing::internal::SuiteApiResolver<Fixture>;

 public:
  static void SetUpTestSuite() {
    if (auto* set_up = Resolver::GetSetUpCaseOrSuite(__FILE__, __LINE__)) set_up();
  }
  static void TearDownTestSuite() {
    if (auto* tear_down = Resolver::GetTearDownCaseOrSuite(__FILE__, __LINE__)) tear_down();
  }
};

/// A fixture for one case or row. Case has the body.
template <class Case, auto run_with_fixture>
class FixtureCase final : public Case {
 public:
  template <class... Arguments>
  static void run(Arguments&&... arguments) {
    FixtureCase fixture;
    run_with_fixture([&] { fixture.SetUp(); },
                     [&] { fixture.AssayBody(std::forward<Arguments>(arguments)...); },
                     [&] { fixture.TearDown(); });
  }

 private:
  void TestBody() override {}
};

template <class Case, auto run_with_fixture>
auto in_fixture() {
  return [](auto&&... arguments) {
    FixtureCase<Case, run_with_fixture>::run(std::forward<decltype(arguments)>(arguments)...);
  };
}

}  // namespace assay::detail

// The switch keeps a user's `else` from binding to the `if`.
#define ASSAY_DETAIL_EXPECT_SNAPSHOT_AS(verdict, ...)                          \
  switch (0)                                                                   \
  case 0:                                                                      \
  default:                                                                     \
    if (const auto verdict = ::assay::detail::__VA_ARGS__; verdict.passed()) { \
    } else                                                                     \
      ::assay::detail::SnapshotReporter(verdict, false) = ::testing::Message()

#define ASSAY_DETAIL_ASSERT_SNAPSHOT_AS(verdict, ...)       \
  switch (0)                                                \
  case 0:                                                   \
  default:                                                  \
    if (const auto verdict = ::assay::detail::__VA_ARGS__;  \
        verdict.passed() || verdict.report_if_updating()) { \
    } else                                                  \
      return ::assay::detail::SnapshotReporter(verdict, true) = ::testing::Message()

// A name of its own, since the value may come from a lambda that has a check too.
#define ASSAY_DETAIL_VERDICT GTEST_CONCAT_TOKEN_(assay_verdict_, __COUNTER__)
#define ASSAY_DETAIL_EXPECT_SNAPSHOT(...) \
  ASSAY_DETAIL_EXPECT_SNAPSHOT_AS(ASSAY_DETAIL_VERDICT, __VA_ARGS__)
#define ASSAY_DETAIL_ASSERT_SNAPSHOT(...) \
  ASSAY_DETAIL_ASSERT_SNAPSHOT_AS(ASSAY_DETAIL_VERDICT, __VA_ARGS__)

/// EXPECT_SAME(actual, expected): by `==`, or else member by member. It fails with a diff.
#define ASSAY_EXPECT_SAME(...) \
  ASSAY_DETAIL_EXPECT_SNAPSHOT(check_same({__FILE__, __LINE__}, #__VA_ARGS__, __VA_ARGS__))
#define ASSAY_ASSERT_SAME(...) \
  ASSAY_DETAIL_ASSERT_SNAPSHOT(check_same({__FILE__, __LINE__}, #__VA_ARGS__, __VA_ARGS__))

#ifndef ASSAY_NO_SHORT_MACROS
#define EXPECT_SAME ASSAY_EXPECT_SAME
#define ASSERT_SAME ASSAY_ASSERT_SAME
#endif
