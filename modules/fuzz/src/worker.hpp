// The process that runs a turn's cases. It goes on past failures that are known, and ends at a new
// one, when its time is up, or by a crash or a hang, after which another takes its place.
#pragma once

#include <chrono>
#include <ctime>

#include "assay/fuzz/turn.hpp"
#include "fuzzer.hpp"
#include "known_failures.hpp"

namespace assay::detail {

/// How long a case may take, and how much it may allocate.
struct CaseLimits {
  std::chrono::milliseconds time;
  std::uint64_t heap_bytes;
};

/// Limits that stop a runaway case soon, and that the cases so far are well within.
CaseLimits quick_limits(CaseLimits full, double slowest_case_ms);

TurnAccount account_of(const SearchState& state);

class Worker final : private Subject {
 public:
  /// Borrows its arguments. `tell` is called several times a second.
  Worker(const Property& property, SearchState& state, KnownFailures& known, CaseLimits limits,
         FunctionRef<void()> tell);

  /// Searches for about `time`. A new failure or a skip goes to the running scope, and its draws
  /// are on the tape.
  void search(std::uint64_t seed, std::chrono::milliseconds time);

 private:
  struct Halt {};

  CaseEnd run(Draws& draws) override;
  void note_kept() override;
  /// False when the search is over.
  bool take_steps(Fuzzer& fuzzer);
  CaseEnd run_timed(Draws& draws);
  CaseEnd run_again();
  void examine_stop();
  void examine_growth();
  void tick();

  const Property& property_;
  SearchState& state_;
  KnownFailures& known_;
  CaseLimits full_;
  FunctionRef<void()> tell_;

  std::chrono::milliseconds time_limit_ = {};
  Clock::time_point now_;
  Clock::time_point next_tick_;
  Clock::time_point end_;
  std::array<Clock::duration, 2> last_times_ = {};
  std::clock_t processor_time_ = std::clock();
  std::uint64_t heap_at_start_ = heap_in_use();
  std::int64_t blocks_gained_ = 0;  ///< By the last case.
  std::uint64_t growths_ = 0;
  std::uint64_t next_leak_check_ = 1;

  bool has_stopped_ = false;  ///< At a case that did not fail in a known way.
  Outcome again_;             ///< Of that case, when it was run once more.
};

}  // namespace assay::detail
