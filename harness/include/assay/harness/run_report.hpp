// What a run produced, and who hears of it while it goes on.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct RunReport {
  /// Every selected test, in the project's order. One that did not get to run is `stale`, with
  /// the reason as a failure of kind `error`.
  std::vector<Outcome> tests;
  double duration_ms = 0;
  int jobs = 0;  ///< Zero when it is not known, as after a CTest run.
  bool interrupted = false;
};

/// Called on the scheduler's thread, between tests: be quick.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  virtual void run_started(std::size_t /*tests*/, int /*jobs*/) {}
  /// A test or one of its rows now occupies `job`, counted from 1.
  virtual void job_started(int /*job*/, const std::string& /*name*/) {}
  virtual void job_finished(int /*job*/) {}
  /// Once for each test, when its last attempt and all its rows are done.
  virtual void test_finished(const Outcome& /*outcome*/) {}
  /// Something to tell the user once, such as why an executable starts afresh.
  virtual void notice(const std::string& /*text*/) {}
  /// About ten times a second.
  virtual void tick() {}
  virtual void run_finished() {}
};

}  // namespace assay::detail
