// Budgets: so many more calls succeed, and then all fail. A budget belongs to the calling thread,
// and ends with the test, row, subtest or generated case that armed it.
//
// They need the hooks: FAULT_HOOKS on a test target, or assay_enable_fault_hooks on a program.
// Without them each function here that arms or restores returns FaultError::unavailable, prints
// how to enable them, and fails a running test.
#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <memory>
#include <system_error>
#include <type_traits>
#include <utility>

#include "assay/base/own_work.hpp"
#include "assay/faults/meter.hpp"
#include "assay/trial/position.hpp"

namespace assay {

enum class FaultError {
  unavailable = 1,  ///< This executable has no hooks, or its `new` bypasses them.
  not_an_errno,     ///< The errno to fail with was not positive.
};
std::error_code make_error_code(FaultError error) noexcept;

/// Whether budgets work in this executable. It prints nothing and fails nothing.
bool fault_hooks_available();

/// Lets `count` more allocations (`new` and the malloc family) succeed, then fails all. Arming
/// again starts over.
std::error_code fail_allocations_after(std::size_t count, Position position = Position::here());
std::error_code restore_allocations(Position position = Position::here());

/// Lets `count` more opens, and reads, writes, syncs and truncations of regular files, succeed,
/// then fails all with `error` as errno. Arming again starts over.
std::error_code fail_files_after(std::size_t count, int error,
                                 Position position = Position::here());
std::error_code restore_files(Position position = Position::here());

/// How many calls this thread's latest budget made fail. Restoring does not reset them.
inline std::size_t refused_allocations() { return detail::allocation_meter.refused; }
inline std::size_t refused_file_calls() { return detail::file_meter.refused; }

namespace detail {

/// Arms a budget while it lives, and then puts back the one that it replaced.
class ScopedBudget {
 public:
  ScopedBudget(Resource resource, std::size_t count, int error, Position position);
  ~ScopedBudget();
  ScopedBudget(const ScopedBudget&) = delete;
  ScopedBudget& operator=(const ScopedBudget&) = delete;

  template <class Action>
  decltype(auto) run(Action&& action) const {
    if constexpr (std::is_void_v<std::invoke_result_t<Action>>) {
      std::forward<Action>(action)();
      return std::error_code(error_);
    } else {
      return std::forward<Action>(action)();
    }
  }

 private:
  Resource resource_;
  Meter replaced_;
  std::shared_ptr<const std::atomic<bool>> replaced_expiry_;
  std::error_code error_;
};

}  // namespace detail

/// These two arm a budget for one call of `action`, however that ends. They return what `action`
/// returns or, if that is nothing, the error of arming.
template <class Action>
decltype(auto) with_failing_allocations(std::size_t count, Action&& action,
                                        Position position = Position::here()) {
  const detail::ScopedBudget budget(detail::Resource::allocations, count, ENOMEM, position);
  return budget.run(std::forward<Action>(action));
}
template <class Action>
decltype(auto) with_failing_files(std::size_t count, int error, Action&& action,
                                  Position position = Position::here()) {
  const detail::ScopedBudget budget(detail::Resource::files, count, error, position);
  return budget.run(std::forward<Action>(action));
}

/// Calls `action` with this thread's budgets paused: nothing in it is counted or fails.
template <class Action>
decltype(auto) without_faults(Action&& action) {
  const detail::OwnWork exempt;
  return std::forward<Action>(action)();
}

}  // namespace assay

template <>
struct std::is_error_code_enum<assay::FaultError> : std::true_type {};
