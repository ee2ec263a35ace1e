#include "assay/property/stateful.hpp"

#include "assay/base/format.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {

void fail_disagreement(const Disagreement& found, Position position) {
  Failure failure{.kind = FailureKind::assertion, .file = position.file, .line = position.line};
  failure.message = fmt::format(
      "{} step {}",
      found.differ ? "the system and its model disagree at" : "the machine is not valid after",
      found.steps.size());
  for (std::size_t index = 0; index < found.steps.size(); ++index) {
    failure.message += fmt::format("\n{:>3}. {}", index + 1, found.steps[index]);
  }
  failure.message +=
      fmt::format("\nthe system gave: {}\n the model gave: {}", found.system, found.model);
  if (found.differ) {
    failure.expected = found.model;
    failure.actual = found.system;
  }
  fail(failure);
}

}  // namespace assay::detail
