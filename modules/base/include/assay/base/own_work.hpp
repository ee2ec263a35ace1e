// Lets the fault hooks tell the runner's calls from the test's, with neither knowing the other.
#pragma once

namespace assay::detail {

/// While one lives, this thread is doing the runner's own reporting, which fault budgets exempt.
class OwnWork {
 public:
  OwnWork() { ++depth_; }
  ~OwnWork() { --depth_; }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;

  static bool active() { return depth_ > 0; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline thread_local int depth_ = 0;
};

}  // namespace assay::detail
