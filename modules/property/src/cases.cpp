#include "cases.hpp"

#include <algorithm>
#include <cstddef>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/instruments.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "leaving.hpp"

namespace assay::detail {
namespace {

/// In the ledger of the innermost running case.
constinit os::ThrowSite* case_throw_site = nullptr;

/// As `guard`, for the ways in which a generator leaves a case too.
template <class Body>
void guard_case(const Body& body) {
  const auto run = [&] {
    try {
      body();
    } catch (const Discarded&) {  // NOLINT(bugprone-empty-catch): the draws have noted it.
    } catch (const Refused& refused) {
      fail({.kind = FailureKind::error, .message = refused.message});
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

std::string changed_input_notice(const SavedCase& saved, const std::vector<std::string>& shown) {
  const std::vector<std::string> now = input_lines(shown);
  if (saved.regression.input.empty() || saved.regression.input == now) return {};
  return fmt::format(
      "{} now gives another input, as a generator has changed. To keep the old one, add it to "
      ".examples.\n  saved as: {}\n  it gives: {}\n",
      saved.path, join(saved.regression.input, ", "), join(now, ", "));
}

Cases::Cases(const Property& property, const Plan& plan)
    : property_(property),
      plan_(plan),
      watcher_(PropertyRunner::installed()),
      isolates_(watcher_ == nullptr && can_isolate()),
      memory_(sizeof(Ledger)),
      ledger_(*reinterpret_cast<Ledger*>(memory_.data())) {}

Outcome Cases::run_apart(FunctionRef<void()> body, std::chrono::milliseconds limit,
                         bool check_leaks) {
  case_timed_out_ = false;
  ledger_.thrown.size = 0;

  // Cases read no clock: this process sees how long the count of them has stood still.
  std::uint64_t seen = ledger_.started;
  Clock::time_point since = Clock::now();
  const auto watchdog = [&]() -> std::optional<Failure> {
    if (const std::uint64_t started = ledger_.started; started != seen) {
      seen = started;
      since = Clock::now();
    }
    case_timed_out_ = Clock::now() - since > plan_.case_timeout;
    if (!case_timed_out_) return std::nullopt;
    return timeout_failure(plan_.case_timeout);
  };
  Isolation how{.limit = limit, .name_frames = false, .check_leaks = check_leaks};
  if (plan_.case_timeout.count() > 0) how.watchdog = watchdog;
  os::ThrowSite* const outer = std::exchange(case_throw_site, &ledger_.thrown);
  Outcome outcome = isolates_ ? isolate(body, how) : capture(body);
  case_throw_site = outer;

  const auto thrown = std::ranges::find(outcome.failures, FailureKind::exception, &Failure::kind);
  if (thrown != outcome.failures.end()) {
    const auto frames = lines(ledger_.thrown.trace());
    thrown->stack.assign(frames.begin(), frames.end());
  }
  return outcome;
}

Cases::End Cases::run_case(Draws& draws, CaseSource source, std::size_t example) {
  ledger_.source = source;
  ledger_.started.store(ledger_.started.load(std::memory_order_relaxed) + 1,
                        std::memory_order_relaxed);
  if (watcher_ != nullptr) watcher_->start_case(source);

  Scope scope(Scope::Kind::generated_case);
  Choices choices(draws);
  guard_case([&] { property_.run(choices, example); });
  scope.end();
  if (scope.failed() || scope.skipped() || (hunts_leak_ && os::has_leaks())) return End::stopped;
  return draws.discarded ? End::discarded : End::passed;
}

bool Cases::pass_given_cases() {
  const LabelCounter uncounted(nullptr);
  const auto passes = [&](const Trace& script, CaseSource source, std::size_t example) {
    Replayer draws(script, Replayer::Ending::afresh, ledger_.tape, ledger_.log, watcher_);
    draws.showing = true;
    return run_case(draws, source, example) != End::stopped;
  };
  for (ledger_.index = 0; ledger_.index < property_.examples; ++ledger_.index) {
    if (!passes({}, CaseSource::example, ledger_.index)) return false;
  }
  for (ledger_.index = 0; ledger_.index < plan_.saved.size(); ++ledger_.index) {
    const SavedCase& saved = plan_.saved[ledger_.index];
    if (!passes(script_of(saved.regression.draws), CaseSource::regression, Property::no_example)) {
      return false;
    }
    fmt::print("{}", changed_input_notice(saved, ledger_.log.shown()));
  }
  return true;
}

bool Cases::pass_generated_cases() {
  LabelCounter labels(&ledger_.labels);
  Inventor draws(ledger_.tape, watcher_);
  for (std::uint64_t seed = plan_.first_seed;
       ledger_.cases < plan_.cases && ledger_.discarded <= plan_.discards; ++seed) {
    draws.start(seed, static_cast<std::uint64_t>(ledger_.cases));
    const End end = run_case(draws, CaseSource::generated);
    labels.end_case(end != End::discarded);
    if (end == End::stopped) return false;
    ++(end == End::passed ? ledger_.cases : ledger_.discarded);
  }
  return true;
}

Outcome Cases::search(std::chrono::milliseconds limit) {
  Outcome outcome = search_once(limit);
  if (ledger_.in_case || outcome.failures.empty() ||
      outcome.failures.front().kind != FailureKind::exit) {
    return outcome;
  }
  // Every case passed, and then LeakSanitizer spoke. Asking it after each case is too slow to do
  // before that is known.
  hunts_leak_ = true;
  std::fill_n(memory_.data(), offsetof(Ledger, tape), 0);
  Outcome hunted = search_once(limit);
  hunts_leak_ = false;
  return hunted.failures.empty() ? outcome : hunted;
}

Outcome Cases::search_once(std::chrono::milliseconds limit) {
  ledger_.in_case = true;
  const auto body = [&] { ledger_.in_case = !(pass_given_cases() && pass_generated_cases()); };
  return run_apart(body, limit, true);
}

Outcome Cases::replay(const Replay& how) {
  const auto body = [&] {
    const LabelCounter uncounted(nullptr);
    Replayer draws(how.script, how.is_attempt ? Replayer::Ending::zeros : Replayer::Ending::afresh,
                   ledger_.tape, ledger_.log, watcher_);
    draws.showing = !how.is_attempt;
    run_case(draws, CaseSource::replay, how.example);
  };
  return run_apart(body, how.limit, how.check_leaks);
}

}  // namespace assay::detail
