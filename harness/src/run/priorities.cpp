#include "priorities.hpp"

#include "../project/ctest_properties.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

Priorities::Priorities(const RunContext& context, const Ordering& ordering)
    : context_(context), ordering_(ordering) {
  if (const auto& saved = context.options.saved_files)
    failure_order_.emplace(context.project, context.history, *saved);
}

double Priorities::of(std::size_t index) {
  // Each test has a rank of its own, so that its copies start together.
  if (context_.has_copies()) return static_cast<double>(context_.tests.size() - index);
  const SelectedTest& test = context_.tests[index];
  const bool keeps_order = is_foreign(test.suite->suite) && context_.pool.size() == 1;
  if (failure_order_ && !keeps_order) return failure_order_->priority_of(test);
  const double cost_ms = 1000 * parse_real(property_of(test, "COST")).value_or(0);
  if (cost_ms != 0) return cost_ms;
  const double by_history = context_.history.priority(test.test->name);
  if (!is_foreign(test.suite->suite)) return by_history + (ordering_.is_waited_for(index) ? 1 : 0);
  // One at a time, CTest keeps the order in which its tests were added, and some count on that.
  const double by_order = 1 / (2 + static_cast<double>(index));
  return by_order + (keeps_order ? 0 : by_history);
}

bool Priorities::is_known_quick(std::size_t index) const {
  return failure_order_ && context_.history.priority(context_.tests[index].test->name) == 0;
}

}  // namespace assay::detail
