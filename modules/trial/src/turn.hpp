// All threads share the innermost scope, so their subtests must take turns.
#pragma once

#include <cstddef>

namespace assay::detail {

/// A thread's turn to run a subtest. Subtests nest and never overlap, so one that is started while
/// another thread's is running waits for that one to end, unless that one is waiting for a thread:
/// then it is taken to be waiting for this one, which runs inside it.
class SubtestTurn {
 public:
  SubtestTurn();
  ~SubtestTurn();
  SubtestTurn(const SubtestTurn&) = delete;
  SubtestTurn& operator=(const SubtestTurn&) = delete;

  /// Returns when no other thread's subtest is running inside this one.
  void wait_for_inner() const;

 private:
  std::size_t depth_;
};

}  // namespace assay::detail
