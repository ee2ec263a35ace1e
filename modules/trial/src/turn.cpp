#include "turn.hpp"

#include <thread>

#include "assay/system/process_tree.hpp"
#include "assay/system/threads.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct TurnHolder {
  int process;
  int thread;
  std::size_t serial;
};

/// Outermost first. Guarded by `running().mutex`.
std::vector<TurnHolder>& turn_holders() {
  static auto* const holders = new std::vector<TurnHolder>();
  return *holders;
}

constexpr std::chrono::microseconds turn_poll{200};

}  // namespace

SubtestTurn::SubtestTurn() {
  // Long enough that it is not just a contended lock.
  constexpr std::chrono::milliseconds waiting_for_us{100};
  static std::size_t turns = 0;
  std::size_t blocked_turn = 0;
  Clock::time_point blocked_since;
  for (;; std::this_thread::sleep_for(turn_poll)) {
    std::unique_lock lock(running().mutex);
    const TurnHolder own{os::process_id(), os::thread_id(), turns + 1};
    const TurnHolder top = turn_holders().empty() ? own : turn_holders().back();
    if (top.thread == own.thread || top.process != own.process ||
        (top.serial == blocked_turn && Clock::now() - blocked_since > waiting_for_us)) {
      ++turns;
      turn_holders().push_back(own);
      depth_ = turn_holders().size();
      return;
    }
    lock.unlock();
    if (!os::waits_for_a_thread(top.thread)) {
      blocked_turn = 0;
    } else if (std::exchange(blocked_turn, top.serial) != top.serial) {
      blocked_since = Clock::now();
    }
  }
}

void SubtestTurn::wait_for_inner() const {
  const auto has_inner = [&] {
    const std::scoped_lock lock(running().mutex);
    return turn_holders().size() > depth_;
  };
  while (has_inner()) std::this_thread::sleep_for(turn_poll);
}

SubtestTurn::~SubtestTurn() {
  wait_for_inner();
  const std::scoped_lock lock(running().mutex);
  turn_holders().pop_back();
}

}  // namespace assay::detail
