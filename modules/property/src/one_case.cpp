#include "one_case.hpp"

#include <algorithm>

#include "assay/base/text.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {
namespace {

/// That of the innermost running case.
constinit os::ThrowSite* case_throw_site = nullptr;

/// As `guard`, and it notes where an exception was thrown. A discard is spared that cost.
template <class Body>
void guard_case(const Body& body) {
  const auto run = [&] {
    try {
      body();
    } catch (const Leaving& leaving) {
      leaving.report();
    }
  };
  guard([&] { os::note_throw_site(run, *case_throw_site); });
}

}  // namespace

void run_with_fixture(FunctionRef<void()> set_up, FunctionRef<void()> body,
                      FunctionRef<void()> tear_down) {
  guard_case(set_up);
  const Scope& scope = *Scope::current();
  if (!scope.failed() && !scope.skipped()) guard_case(body);
  tear_down();
}

CaseEnd run_one_case(const Property& property, Draws& draws, std::size_t example,
                     os::ThrowSite& thrown, std::chrono::milliseconds limit) {
  thrown.size = 0;
  os::ThrowSite* const outer = std::exchange(case_throw_site, &thrown);
  // Only cases that have a limit read a clock.
  std::optional<Deadline> due;
  if (limit.count() > 0) set_case_deadline(due = {Clock::now() + limit, limit});

  Scope scope(Scope::Kind::generated_case);
  Choices choices(draws);
  guard_case([&] { property.run(choices, example); });
  fail_for_forks();
  scope.end();
  fail_for_sanitizer_reports();
  case_throw_site = outer;
  if (due) {
    set_case_deadline({});
    if (!scope.failed() && Clock::now() > due->at && !is_debugged())
      fail(timeout_failure(due->limit));
  }
  if (scope.failed() || scope.skipped()) return CaseEnd::stopped;
  return draws.discarded ? CaseEnd::discarded : CaseEnd::passed;
}

void add_throw_site(std::vector<Failure>& failures, const os::ThrowSite& thrown) {
  const auto exception = std::ranges::find(failures, FailureKind::exception, &Failure::kind);
  if (exception == failures.end()) return;
  const auto frames = lines(thrown.trace());
  exception->stack.assign(frames.begin(), frames.end());
}

}  // namespace assay::detail
