#include "assay/property/stateful.hpp"

#include <exception>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

std::string numbered_steps(const std::vector<std::string>& steps) {
  std::string text;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    text += fmt::format("\n{:>3}. {}", index + 1, steps[index]);
  }
  return text;
}

/// Empty, which is no note, when no step is running or `list` was used before.
std::string note_on_steps(StepsSoFar::List& list) {
  const auto steps = list ? std::exchange(list, {})() : std::vector<std::string>();
  if (steps.empty()) return {};
  return fmt::format("the machine was at step {}{}", steps.size(), numbered_steps(steps));
}

}  // namespace

StepsSoFar::StepsSoFar(List list) : exceptions_(std::uncaught_exceptions()) {
  const OwnWork exempt;
  list_ = std::make_shared<List>(list);
  note_later([kept = list_] { return note_on_steps(*kept); }, {});
}

StepsSoFar::~StepsSoFar() {
  const OwnWork exempt;
  // An exception becomes a failure only once the history has gone.
  if (std::uncaught_exceptions() > exceptions_) guard([&] { note(note_on_steps(*list_)); });
  dismiss();
}

void StepsSoFar::dismiss() { *list_ = {}; }

void fail_disagreement(const Disagreement& found, Position position) {
  Failure failure{.kind = FailureKind::assertion, .file = position.file, .line = position.line};
  failure.message = fmt::format(
      "{} step {}",
      found.differ ? "the system and its model disagree at" : "the machine is not valid after",
      found.steps.size());
  failure.message += numbered_steps(found.steps);
  failure.message +=
      fmt::format("\nthe system gave: {}\n the model gave: {}", found.system, found.model);
  if (found.differ) {
    failure.expected = found.model;
    failure.actual = found.system;
  }
  fail(failure);
}

}  // namespace assay::detail
