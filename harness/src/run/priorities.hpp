// Which of the tests that are ready goes first.
#pragma once

#include "failure_order.hpp"
#include "ordering.hpp"
#include "round.hpp"

namespace assay::detail {

/// A test is known by its index in the run.
class Priorities {
 public:
  Priorities(const RunContext& context, const Ordering& ordering);

  /// Higher goes first.
  double of(std::size_t index);
  /// Only in a run that wants a failure soon: whether the test's last run was short.
  bool is_known_quick(std::size_t index) const;

 private:
  const RunContext& context_;
  const Ordering& ordering_;
  std::optional<FailureOrder> failure_order_;
};

}  // namespace assay::detail
