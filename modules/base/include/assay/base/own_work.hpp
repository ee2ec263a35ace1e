// Lets the fault hooks tell the runner's calls from the test's, with neither knowing the other.
#pragma once

#include "assay/base/compiler.hpp"

namespace assay::detail {

/// While one lives, this thread is doing the runner's own reporting, which fault budgets exempt.
class OwnWork {
 public:
  OwnWork() { ++depth_; }
  ~OwnWork() { --depth_; }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;

  /// While one lives, the test's own code runs inside the runner's.
  class Pause {
   public:
    Pause() : paused_(depth_) { depth_ = 0; }
    ~Pause() { depth_ = paused_; }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    int paused_;
  };

  static bool active() { return depth_ > 0; }

 private:
  ASSAY_DETAIL_HOOK_VARIABLE static inline thread_local int depth_ = 0;
};

}  // namespace assay::detail
