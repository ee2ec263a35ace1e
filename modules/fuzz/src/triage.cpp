#include "triage.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/system/environment.hpp"
#include "assay/trial/reporting.hpp"
#include "verdict.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

/// Tells a process that is started for a replay the limits of the moment.
constexpr const char* limits_variable = "ASSAY_FUZZ_LIMITS";
constexpr std::chrono::milliseconds default_hang_limit = 5s;

CaseLimits inherited_limits(CaseLimits otherwise, Plan& plan) {
  const std::string text = os::get_variable(limits_variable).value_or("");
  if (const auto parts = split(text, ' '); parts.size() == 2) {
    otherwise = {std::chrono::milliseconds(parse_unsigned(parts[0]).value_or(0)),
                 parse_unsigned(parts[1]).value_or(0)};
  }
  plan.case_timeout = otherwise.time;
  return otherwise;
}

Property with_run(Property property, FunctionRef<void(Choices&, std::size_t)> run) {
  property.run = run;
  return property;
}

bool is_runaway(const Failure& failure) {
  return failure.kind == FailureKind::timeout || is_out_of_memory(failure);
}

}  // namespace

Triage::Triage(const Property& property, Plan& plan, const TurnOrder& order, KnownFailures& known)
    : property_(property),
      plan_(plan),
      order_(order),
      known_(known),
      full_{plan.case_timeout.count() > 0 ? plan.case_timeout : scaled(default_hang_limit),
            static_cast<std::uint64_t>(order.heap_bytes)},
      limits_(inherited_limits(full_, plan)),
      run_limited_([this](Choices& c, std::size_t example) {
        limit_heap(limits_.heap_bytes);
        property_.run(c, example);
        limit_heap(0);
      }),
      limited_(with_run(property, run_limited_)),
      cases_(limited_, plan) {}

void Triage::set_limits(CaseLimits limits) {
  limits_ = limits;
  plan_.case_timeout = limits.time;
  os::set_variable(limits_variable, fmt::format("{} {}", limits.time.count(), limits.heap_bytes));
}

CaseResult Triage::replay(const Search& search, const std::vector<std::uint64_t>& draws,
                          bool is_afresh) {
  const bool is_example = search.progress.source == CaseSource::example;
  const std::vector<Failure>& failures = search.result.failures;
  return cases_.replay({.script = script_of(draws),
                        .example = is_example ? search.progress.index : Property::no_example,
                        .checks_leaks = failures.empty() || is_leak(failures.front()) ||
                                        failures.front().kind == FailureKind::exit,
                        .is_afresh = is_afresh});
}

// Each attempt that still runs away takes all that the limit allows, so it is first tried under low
// ones.
Counterexample Triage::shrink_runaway(const Search& search, double slowest_case_ms) {
  const bool is_hang = search.result.failures.front().kind == FailureKind::timeout;
  const CaseLimits quick = quick_limits(full_, slowest_case_ms);
  set_limits(is_hang ? CaseLimits{quick.time, full_.heap_bytes}
                     : CaseLimits{full_.time, quick.heap_bytes});
  const std::chrono::milliseconds time(order_.shrink_ms);
  Counterexample found = investigate_from_here(search, cases_, plan_, TimeKeeper(time));
  set_limits(full_);
  if (!found.draws_to_save.empty()) {
    found.result = replay(search, found.draws_to_save);
    if (found.result.falsifies()) return found;
  }
  found = investigate_from_here(search, cases_, plan_, TimeKeeper(time + 2 * full_.time));
  if (found.is_replayed) return found;
  return {};
}

bool Triage::complete(Counterexample& found) {
  Failure& first = found.result.failures.front();
  if (is_out_of_memory(first)) {
    first = {.kind = FailureKind::crash, .stack = found.result.failures.back().stack};
    name_stack(first);
    first.kind = FailureKind::memory;
    first.message = fmt::format("memory: one case needed over {} MiB", full_.heap_bytes >> 20U);
    found.result.failures.resize(1);
    return true;
  }
  const std::string sanitizer = first.message.substr(0, first.message.find(':'));
  if (first.kind == FailureKind::sanitizer && sanitizer.ends_with("Sanitizer"))
    found.needs = sanitizer;
  if (!found.is_replayed || (sanitizer != "AddressSanitizer" && !is_leak(first))) return true;

  // The search does without names and long stacks, which take most of the time of a report.
  const std::string options = os::get_variable("ASAN_OPTIONS").value_or("");
  os::set_variable("ASAN_OPTIONS", options + ":symbolize=1:malloc_context_size=30");
  CaseResult named = replay(
      found.search, found.draws_to_save.empty() ? found.search.draws : found.draws_to_save, true);
  os::set_variable("ASAN_OPTIONS", options);
  // A leak's suppression goes by names.
  if (!named.falsifies()) return !is_leak(first);
  found.result = std::move(named);
  return true;
}

bool Triage::report_given_cases() {
  bool has_reported = false;
  for (std::size_t index = 0; index < plan_.examples + plan_.saved.size(); ++index) {
    Counterexample found;
    Search& search = found.search;
    const bool is_example = index < plan_.examples;
    search.progress = {.source = is_example ? CaseSource::example : CaseSource::regression,
                       .index = is_example ? index : index - plan_.examples};
    if (!is_example) search.draws = plan_.saved[search.progress.index].regression.draws;
    found.result = search.result = replay(search, search.draws);
    if (search.result.outcome.status == Status::skipped && search.result.failures.empty()) {
      conclude(search, plan_);
      return true;
    }
    if (search.result.failures.empty() || !known_.claim(search.result.failures.front())) continue;
    found.input = cases_.log().shown();
    found.places = cases_.log().places();
    found.is_replayed = true;
    if (!complete(found)) continue;
    report(std::move(found), plan_, property_);
    has_reported = true;
  }
  return has_reported;
}

bool Triage::report_found(Search search, double& slowest_case_ms, const std::string& remark) {
  const Failure seen = search.result.failures.front();
  if (known_.has(seen)) return false;
  set_limits({seen.kind == FailureKind::timeout ? std::min(full_.time, scaled(1s)) : full_.time,
              full_.heap_bytes});
  const CaseResult again = replay(search, search.draws);
  set_limits(full_);
  if (!again.falsifies() && is_runaway(seen)) {
    slowest_case_ms = std::max(slowest_case_ms, again.outcome.duration_ms);
    return false;
  }
  // The replay tells which failure comes first in the case.
  const Failure& first = again.falsifies() ? again.failures.front() : seen;
  const bool is_hang = first.kind == FailureKind::timeout;
  if (is_hang ? known_.has_hang() : !known_.claim(first)) {
    known_.claim(seen);
    return false;
  }
  if (again.falsifies()) search.result = again;
  Counterexample found =
      is_runaway(first)
          ? shrink_runaway(search, slowest_case_ms)
          : investigate_from_here(search, cases_, plan_,
                                  TimeKeeper(std::chrono::milliseconds(order_.shrink_ms)));
  if (found.result.failures.empty() && is_hang) {
    slowest_case_ms = milliseconds_in(full_.time);
    return false;
  }
  if (found.result.failures.empty()) found = {search, search.result};
  if (is_hang && !known_.claim(found.result.failures.front())) return false;
  known_.claim(seen);
  if (!complete(found)) return false;
  found.remarks.insert(0, remark);
  report(std::move(found), plan_, property_);
  return true;
}

}  // namespace assay::detail
