#include "cases.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "assay/base/text.hpp"
#include "assay/system/affinity.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/succession.hpp"
#include "assay/system/threads.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "replayer.hpp"
#include "undefined_behaviour.hpp"

namespace assay::detail {
namespace {

/// In the ledger of the innermost running case.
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

/// Cases read no clock: this sees, from another process, how long the count of them has stood
/// still.
class CaseWatchdog {
 public:
  CaseWatchdog(const Ledger& ledger, std::chrono::milliseconds limit)
      : ledger_(ledger), limit_(limit), seen_(ledger.started) {}

  std::optional<Failure> operator()() {
    const std::uint64_t started = ledger_.started;
    if (std::exchange(seen_, started) != started) since_ = Clock::now();
    has_barked_ = Clock::now() - since_ > limit_;
    return has_barked_ ? std::optional(timeout_failure(limit_)) : std::nullopt;
  }
  bool has_barked() const { return has_barked_; }

 private:
  const Ledger& ledger_;
  std::chrono::milliseconds limit_;
  std::uint64_t seen_;
  Clock::time_point since_ = Clock::now();
  bool has_barked_ = false;
};

Venue safest_venue() {
  if (can_isolate() && !os::has_own_children()) return Venue::fork;
  const bool is_main_thread = os::thread_id() == os::process_id();
  return is_main_thread && !os::under_debugger() ? Venue::beside_threads : Venue::unguarded;
}

void move_failures(Outcome& from, std::vector<Failure>& to) {
  std::ranges::move(std::exchange(from.failures, {}), std::back_inserter(to));
  for (Outcome& child : from.children) move_failures(child, to);
}

}  // namespace

void run_with_fixture(FunctionRef<void()> set_up, FunctionRef<void()> body,
                      FunctionRef<void()> tear_down) {
  guard_case(set_up);
  const Scope& scope = *Scope::current();
  if (!scope.failed() && !scope.skipped()) guard_case(body);
  tear_down();
}

Cases::Cases(const Property& property, const Plan& plan)
    : property_(property),
      plan_(plan),
      watcher_(PropertyRunner::installed()),
      venue_(watcher_ != nullptr ? Venue::unguarded : safest_venue()),
      memory_(sizeof(Ledger)),
      ledger_(*reinterpret_cast<Ledger*>(memory_.data())) {}

CaseResult Cases::run_apart(FunctionRef<void()> body, Isolation how) {
  CaseWatchdog watchdog(ledger_, plan_.case_timeout);
  how.name_frames = false;
  if (plan_.case_timeout.count() > 0) how.watchdog = watchdog;

  ledger_.thrown.size = 0;
  os::ThrowSite* const outer = std::exchange(case_throw_site, &ledger_.thrown);
  const int process = os::lasting_id();
  CaseResult result{venue_ == Venue::fork             ? isolate(body, how)
                    : venue_ == Venue::beside_threads ? capture_surviving(body, how)
                                                      : capture(body)};
  case_throw_site = outer;
  if (venue_ == Venue::beside_threads && os::lasting_id() != process) {
    lost_threads_ = true;
    venue_ = Venue::fork;
  }

  std::vector<Failure>& failures = result.failures;
  move_failures(result.outcome, failures);
  result.out_of_time =
      !failures.empty() && failures.front().kind == FailureKind::timeout && !watchdog.has_barked();
  const auto thrown = std::ranges::find(failures, FailureKind::exception, &Failure::kind);
  if (thrown != failures.end()) {
    const auto frames = lines(ledger_.thrown.trace());
    thrown->stack.assign(frames.begin(), frames.end());
  }
  return result;
}

Cases::End Cases::run_case(Draws& draws, CaseSource source, std::size_t example) {
  ledger_.progress.source = source;
  ledger_.started.store(ledger_.started.load(std::memory_order_relaxed) + 1,
                        std::memory_order_relaxed);
  if (watcher_ != nullptr) watcher_->start_case(source);

  Scope scope(Scope::Kind::generated_case);
  Choices choices(draws);
  forget_undefined_behaviour();
  guard_case([&] { property_.run(choices, example); });
  fail_for_undefined_behaviour();
  scope.end();
  if (scope.failed() || scope.skipped() || (hunts_leak_ && os::has_leaks())) return End::stopped;
  if (draws.discarded) return End::discarded;
  ++ledger_.progress.passed;
  return End::passed;
}

bool Cases::pass_given_cases() {
  const LabelCounter uncounted(nullptr);
  const auto passes = [&](const Trace& script, CaseSource source, std::size_t example) {
    Replayer draws(script, Replayer::Ending::afresh, ledger_.tape, ledger_.log, watcher_);
    draws.showing = true;
    return run_case(draws, source, example) != End::stopped;
  };
  std::size_t& index = ledger_.progress.index;
  for (index = 0; index < property_.examples; ++index) {
    if (!passes({}, CaseSource::example, index)) return false;
  }
  PropertyRecord so_far;
  for (index = 0; index < plan_.saved.size(); ++index) {
    const SavedCase& saved = plan_.saved[index];
    if (!passes(script_of(saved.regression.draws), CaseSource::regression, Property::no_example)) {
      break;
    }
    so_far.notices += saved.notice_for(ledger_.log.shown());
  }
  if (!so_far.notices.empty()) record(so_far);
  return index == plan_.saved.size();
}

bool Cases::pass_generated_cases() {
  LabelCounter labels(&ledger_.labels);
  Inventor draws(ledger_.tape, watcher_);
  Progress& progress = ledger_.progress;
  for (std::uint64_t seed = plan_.first_seed;
       progress.cases < plan_.cases && progress.discarded <= plan_.discards; ++seed) {
    draws.start(seed, static_cast<std::uint64_t>(progress.cases));
    const End end = run_case(draws, CaseSource::generated);
    labels.end_case(end != End::discarded);
    if (end == End::stopped) return false;
    ++(end == End::passed ? progress.cases : progress.discarded);
  }
  return true;
}

Search Cases::search(std::chrono::milliseconds limit) {
  Search first = search_once(limit);
  const bool has_leaked = first.progress.finished && !first.result.failures.empty() &&
                          first.result.failures.front().kind == FailureKind::exit;
  if (!has_leaked) return first;
  // Asking LeakSanitizer after each case is too slow to do before a leak is known.
  hunts_leak_ = true;
  Search hunted = search_once(limit);
  hunts_leak_ = false;
  return hunted.result.failures.empty() ? first : hunted;
}

Search Cases::search_once(std::chrono::milliseconds limit) {
  ledger_.progress = {};
  ledger_.labels.size = 0;
  const auto body = [&] {
    ledger_.progress.finished = pass_given_cases() && pass_generated_cases();
  };
  // A search that is made again is part of an investigation, which goes on in this process.
  const auto has_passed = [&] { return ledger_.progress.finished; };
  Isolation how{.limit = limit};
  if (!std::exchange(has_searched_, true)) how.goes_on = has_passed;
  return {run_apart(body, how), ledger_.progress, ledger_.labels.counts(), ledger_.tape.copy()};
}

CaseResult Cases::replay(const Replay& how) {
  // On a busy machine, a fork that starts on another processor waits long for its turn there.
  os::Pinning pinning;
  const std::unique_ptr<os::Pinning, void (*)(os::Pinning*)> releaser(
      &pinning, [](os::Pinning* held) { held->release(); });
  if (venue_ == Venue::fork) pinning.pin_here();
  const auto body = [&] {
    pinning.release();
    const LabelCounter uncounted(nullptr);
    Replayer draws(how.script, how.is_attempt ? Replayer::Ending::zeros : Replayer::Ending::afresh,
                   ledger_.tape, ledger_.log, watcher_);
    draws.showing = !how.is_attempt;
    run_case(draws, CaseSource::replay, how.example);
  };
  return run_apart(body, {.limit = how.limit, .check_leaks = how.check_leaks});
}

}  // namespace assay::detail
