// The failures that a property has shown in this run, in any job. Each is shrunk and reported once.
#pragma once

#include <string>
#include <vector>

#include "sameness.hpp"

namespace assay::detail {

bool is_out_of_memory(const Failure& failure);

class KnownFailures {
 public:
  /// `folder` is made if it is missing.
  explicit KnownFailures(std::string folder);

  /// Reads what other jobs have added.
  void refresh();
  bool has(const Failure& failure);
  /// Adds it. False if it was known, so that it is another's to report.
  bool claim(const Failure& failure);

  bool has_hang() const { return has_hang_; }
  bool has_leak() const { return has_leak_; }
  bool has_out_of_memory() const { return has_out_of_memory_; }

 private:
  std::string folder_;
  std::vector<SameFailure> known_;
  bool has_hang_ = false;
  bool has_leak_ = false;
  bool has_out_of_memory_ = false;
};

}  // namespace assay::detail
