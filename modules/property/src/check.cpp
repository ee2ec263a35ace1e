// One run of a property, from its plan to its report.
#include "assay/property/check.hpp"

#include "assay/base/error.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"
#include "verdict.hpp"

namespace assay::detail {
namespace {

void run_property(const Property& property) {
  join_running_test();
  if (property_fuzzer != nullptr && property_fuzzer(property)) return;
  const Plan plan = make_plan(property);
  if (property.timeout.given && !plan.is_one_replay) {
    set_timeout(std::chrono::milliseconds(property.timeout.value));
  }
  Cases cases(property, plan);
  Investigator investigator(cases, plan);
  if (has_done_errand()) return;
  const TimeKeeper time;
  HeldOutput output;
  const Search search = cases.search(time.limit());
  const std::vector<Failure>& failures = search.result.failures;
  const bool has_leaked = search.progress.finished && failures.empty() && probe_for_leaks();
  if (is_on_errand() || (!has_leaked && (search.progress.finished || failures.empty()))) {
    return conclude(search, plan);
  }
  if (!has_leaked && conclude_if_blameless(search, plan)) return;
  if (Counterexample found = investigator.investigate(search, time);
      found.result.failures.empty()) {
    conclude(search, plan);
  } else {
    if (found.is_replayed && !cases.replayed_here()) output.drop();
    report(std::move(found), plan, property);
  }
}

}  // namespace

void check(const Property& property) {
  try {
    run_property(property);
  } catch (const Error& problem) {
    fail({.message = problem.what(),
          .file = property.position.file,
          .line = property.position.line});
  }
}

}  // namespace assay::detail
