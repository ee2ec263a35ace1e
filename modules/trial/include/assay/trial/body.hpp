// What the functions that take a body accept.
#pragma once

#include <chrono>
#include <type_traits>

#include "assay/base/compiler.hpp"
#include "assay/base/time.hpp"

namespace assay::detail {

/// A result would be dropped, and `return false` would pass.
template <class Body>
constexpr void require_no_result() {
  static_assert(std::is_void_v<std::invoke_result_t<Body&>>,
                "The body of a test returns nothing: state what must hold with EXPECT_TRUE.");
}

/// Any duration, such as 0.5s or 250us, rounded up to milliseconds.
struct TimeLimit {
  template <class Rep, class Period>
  TimeLimit(std::chrono::duration<Rep, Period> given) : value(as_time_limit(given)) {}
  TimeLimit() = default;

  std::chrono::milliseconds value{};
};

}  // namespace assay::detail
