// An exception that leaves a body, as a failure.
#include <exception>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/system/throw_site.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {
namespace {

void fail_for_exception(std::string message) {
  Failure failure{FailureKind::exception, std::move(message)};
  add_current_exception(failure);
  fail(failure, Severity::fatal);
}

}  // namespace

void add_current_exception(Failure& failure) {
  if (!std::current_exception() || is_on_errand()) return;
  if (const std::string type = os::type_of_current_exception(); !type.empty()) {
    failure.message += fmt::format("\nIts type is {}.", type);
  }
  const std::string trace = os::trace_of_current_exception();
  const auto frames = lines(trace);
  failure.stack.assign(frames.begin(), frames.end());
  // There may be thousands of these, and whoever runs them names the few that are shown.
  const Scope* const scope = Scope::current();
  if (scope != nullptr && (scope->is_in_case() || scope->kind() == Scope::Kind::apart)) return;
  name_stack(failure);
}

void guard(FunctionRef<void()> body) {
  try {
    body();
  } catch (const Leaving& leaving) {
    leaving.report();
  } catch (const std::exception& thrown) {
    const OwnWork exempt;
    fail_for_exception(fmt::format("C++ exception with description \"{}\" thrown in the test body.",
                                   thrown.what()));
  } catch (...) {
    // One that is no C++ exception is a thread being cancelled, and must go on.
    if (!std::current_exception()) throw;
    const OwnWork exempt;
    fail_for_exception("Unknown C++ exception thrown in the test body.");
  }
}

}  // namespace assay::detail
