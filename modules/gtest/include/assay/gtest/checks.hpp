// What EXPECT_IS_OK, EXPECT_IS_ERR and EXPECT_CLOSE compute. None allocates when it holds.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <type_traits>

#include "assay/base/own_work.hpp"
#include "assay/snapshot/print.hpp"

namespace assay::detail {

/// By Assay's printer where it knows the type, and else by GoogleTest's, which knows them all.
template <class T>
std::string show(const T& value) {
  if constexpr (Printable<T>) {
    return print(value);
  } else {
    return ::testing::PrintToString(value);
  }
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

}  // namespace assay::detail
