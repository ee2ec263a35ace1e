// A sweep makes each call of an action the first to fail, one run for each, as SQLite tests its
// out-of-memory and I/O-error paths.
#pragma once

#include <cerrno>
#include <cstddef>
#include <system_error>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/faults/meter.hpp"
#include "assay/trial/position.hpp"

namespace assay {

struct SweepReport {
  std::error_code error;                    ///< A FaultError, when nothing could be run.
  std::size_t runs = 0;                     ///< The last, which met no fault, included.
  std::size_t faults = 0;                   ///< The runs in which a call was made to fail.
  std::vector<std::size_t> failed_budgets;  ///< Each has also failed the running test.
};

namespace detail {

SweepReport sweep(Resource resource, int error, FunctionRef<void()> action,
                  FunctionRef<void()> check, Position position);

struct NoCheck {
  void operator()() const {}
};

template <class Action, class Check>
SweepReport sweep_callables(Resource resource, int error, Action& action, Check& check,
                            Position position) {
  static_assert(std::is_void_v<std::invoke_result_t<Check&>>,
                "a sweep's check returns nothing: it fails through EXPECT_, ASSERT_ or a throw");
  return sweep(
      resource, error, [&] { static_cast<void>(action()); }, [&] { check(); }, position);
}

}  // namespace detail

/// Runs `action` under the budget 0, 1, 2, ... and then `check` under none, until a run meets no
/// fault. Each run has a process of its own, so it changes no memory here; files do stay. After a
/// fault `action` may throw. A crash, a hang or a failed check fails the running test, with the
/// stack of the call that was made to fail.
template <class Action, class Check = detail::NoCheck>
SweepReport sweep_allocations(Action&& action, Check&& check = {},
                              Position position = Position::here()) {
  return detail::sweep_callables(detail::Resource::allocations, ENOMEM, action, check, position);
}

/// As above, for file calls, which fail with `error` as errno.
template <class Action, class Check = detail::NoCheck>
SweepReport sweep_files(int error, Action&& action, Check&& check = {},
                        Position position = Position::here()) {
  return detail::sweep_callables(detail::Resource::files, error, action, check, position);
}

/// Whether LeakSanitizer finds a leak now. It prints the report. Always false in a build without
/// it.
bool has_leaks();

}  // namespace assay
