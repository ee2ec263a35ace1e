// One run of `assay watch`, as a process with a group of its own, so that its build can be ended
// with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/system/process.hpp"

namespace assay::detail {

class DroppableRun {
 public:
  explicit DroppableRun(std::vector<std::string> command);
  /// Interrupts it, and waits until it has cleaned up.
  ~DroppableRun();
  DroppableRun(const DroppableRun&) = delete;
  DroppableRun& operator=(const DroppableRun&) = delete;

  int descriptor() { return process_.exit_descriptor(); }
  std::optional<os::ExitStatus> poll() { return process_.poll(); }

 private:
  os::Child process_;
};

}  // namespace assay::detail
