// Fault injection: budgets that make allocations and file calls fail, and sweeps that try every
// budget. It needs no GoogleTest, so a program may include it too. See docs/faults.md.
#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <memory>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/base/own_work.hpp"
#include "assay/faults/meter.hpp"
#include "assay/trial/body.hpp"

#ifdef ASSAY_WITH_GTEST
#include "assay/test.hpp"
#endif

// Budgets: so many more calls succeed, and then all fail. A budget belongs to the calling thread,
// and ends with the test, row, subtest or generated case that armed it.
//
// They need the hooks: FAULT_HOOKS on a test target, or assay_enable_fault_hooks on a program.
// Without them each function here that arms or restores returns FaultError::unavailable, prints
// how to enable them, and fails a running test.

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

// A sweep makes each call of an action the first to fail, one run for each, as SQLite tests its
// out-of-memory and I/O-error paths.

namespace assay {

struct SweepReport {
  std::error_code error;                    ///< A FaultError, when nothing could be run.
  std::size_t runs = 0;                     ///< The budgets; the last met no fault.
  std::size_t faults = 0;                   ///< The budgets under which a call was made to fail.
  std::vector<std::size_t> failed_budgets;  ///< Each has also failed the running test.
  std::size_t lone_faults = 0;  ///< The further runs, in which one call failed or fell short.
};

/// What a check of `sweep_power_cuts` may take.
struct PowerCut {
  bool action_returned = false;  ///< Whether the power went after that.
};

struct PowerCutReport {
  std::error_code error;     ///< A FaultError, when nothing could be run.
  std::size_t calls = 0;     ///< Those that changed or synced the folder.
  std::size_t states = 0;    ///< How many the check was run on.
  bool is_complete = false;  ///< Whether they were all that the model allows.
  bool failed = false;       ///< Whether it has failed the running test.
};

namespace detail {

SweepReport sweep(Resource resource, int error, FunctionRef<void()> action,
                  FunctionRef<void()> check, Position position);

PowerCutReport sweep_power_cuts(const std::string& folder, FunctionRef<void()> action,
                                FunctionRef<void(PowerCut)> check, bool check_takes_cut,
                                std::size_t most_states, Position position);

template <class Check, class... Arguments>
void call_check(Check& check, Arguments... arguments) {
  static_assert(std::is_void_v<std::invoke_result_t<Check&, Arguments...>>,
                "a sweep's check returns nothing: it fails through EXPECT_, ASSERT_ or a throw");
  check(arguments...);
}

struct NoCheck {
  void operator()() const {}
};

template <class Action, class Check>
SweepReport sweep_callables(Resource resource, int error, Action& action, Check& check,
                            Position position) {
  return sweep(
      resource, error, [&] { static_cast<void>(action()); }, [&] { call_check(check); }, position);
}

}  // namespace detail

/// Runs `action` under the budget 0, 1, 2, ... and then `check` under none, until a run meets no
/// fault. Then it makes each call fail alone. Each run has a process of its own, so it changes no
/// memory here; files do stay. After a fault `action` may throw. A crash, a hang or a failed check
/// fails the running test, with the stack of the call that was made to fail.
template <class Action, class Check = detail::NoCheck>
SweepReport sweep_allocations(Action&& action, Check&& check = {},
                              Position position = Position::here()) {
  return detail::sweep_callables(detail::Resource::allocations, ENOMEM, action, check, position);
}

/// As above, for file calls, which fail with `error` as errno. It also fails each rename, removal
/// and close, makes each read and write short, and looks for leaked descriptors.
template <class Action, class Check = detail::NoCheck>
SweepReport sweep_files(int error, Action&& action, Check&& check = {},
                        Position position = Position::here()) {
  return detail::sweep_callables(detail::Resource::files, error, action, check, position);
}

/// Records what `action` does in `folder`, a path or a string. Then it lays out there each state
/// that a power cut could leave, up to `most_states`, and runs `check`, which may take a PowerCut.
/// Both run in processes of their own. The folder ends as the action left it.
template <class Path, class Action, class Check>
PowerCutReport sweep_power_cuts(const Path& folder, Action&& action, Check&& check,
                                std::size_t most_states = 500,
                                Position position = Position::here()) {
  constexpr bool takes_cut = !std::is_invocable_v<Check&>;
  const auto run_check = [&]([[maybe_unused]] PowerCut cut) {
    if constexpr (takes_cut) {
      detail::call_check(check, cut);
    } else {
      detail::call_check(check);
    }
  };
  const auto text = [&] {
    if constexpr (requires { folder.string(); }) {
      return folder.string();
    } else {
      return std::string(folder);
    }
  };
  return detail::sweep_power_cuts(
      without_faults(text), [&] { static_cast<void>(action()); }, run_check, takes_cut, most_states,
      position);
}

/// Whether LeakSanitizer finds a leak now. It prints the report. Always false in a build without
/// it.
bool has_leaks();

}  // namespace assay
