#include "cases.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/system/instruments.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "climber.hpp"
#include "player.hpp"
#include "replayer.hpp"
#include "report.hpp"
#include "sampler.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t size_for_a_search = offsetof(Ledger, log);
static_assert(sizeof(Ledger) <= Journal::slate_capacity);
static_assert(size_for_a_search <= Journal::slate_start_size);

}  // namespace

/// What an isolated process is to do. A replay's script follows it.
struct Cases::Task {
  std::size_t example = Property::no_example;
  bool is_search = false;
  bool hunts_leak = false;
  bool is_attempt = false;
};

/// What a search needs once a case has called `assay::maximize`.
struct Cases::Climb {
  Climb(Tape& tape, PropertyRunner* watcher, std::uint64_t seed)
      : climber(seed), player(tape, watcher) {}

  Climber climber;
  Player player;
  Sample sample;
};

Cases::Cases(const Property& property, const Plan& plan)
    : property_(property),
      plan_(plan),
      serve_([this](std::string_view input, char* slate) {
        serve(input, *reinterpret_cast<Ledger*>(slate));
      }),
      isolator_(serve_, sizeof(Ledger), Isolator::LastResort::this_process) {}

Search Cases::search(std::chrono::milliseconds limit) {
  const Slate slate(sizeof(Ledger));
  Ledger& ledger = *reinterpret_cast<Ledger*>(slate.data());
  const auto describe = [&] { return describe_running_case(ledger); };
  const LastReport last_report(describe);
  Outcome outcome = capture([&] {
    set_time_limit(limit);
    run_search(ledger);
  });
  const bool is_recalled = slate.recall(size_for_a_search);
  Search search = search_of(std::move(outcome), ledger);
  search.is_recalled = is_recalled;
  return search;
}

Search Cases::search_again(std::chrono::milliseconds limit, bool hunts_leak) {
  CaseResult result = run_apart({.is_search = true, .hunts_leak = hunts_leak}, {},
                                {.limit = limit, .checks_exit = hunts_leak});
  Search search = search_of({}, *reinterpret_cast<Ledger*>(isolator_.slate()));
  search.result = std::move(result);
  return search;
}

CaseResult Cases::replay(const Replay& how) {
  return run_apart({.example = how.example, .is_attempt = how.is_attempt}, how.script,
                   {.limit = how.limit, .checks_exit = how.checks_leaks}, how.is_afresh);
}

CaseResult Cases::run_apart(const Task& task, const Trace& script, const Isolation& how,
                            bool is_afresh) {
  Isolation raw = how;
  raw.name_frames = false;
  // A process may end before it has written anything.
  Ledger& ledger = *reinterpret_cast<Ledger*>(isolator_.slate());
  ledger.thrown.size = ledger.tape.size = ledger.log.size = ledger.log.text_size = 0;
  std::string input = bytes_of(&task) + bytes_of(script.data(), script.size());
  if (auto outcome = is_afresh ? isolator_.run_afresh(input, raw) : std::nullopt) {
    return result_of(std::move(*outcome), ledger);
  }
  return result_of(
      stays_here_ ? isolator_.run_here(input, raw) : isolator_.run(std::move(input), raw), ledger);
}

void Cases::serve(std::string_view input, Ledger& ledger) {
  Task task;
  read_bytes(input.substr(0, sizeof task), &task);
  Trace script((input.size() - sizeof task) / sizeof(TraceToken));
  read_bytes(input.substr(sizeof task), script.data());
  hunts_leak_ = task.hunts_leak;
  run_scope(Scope::Kind::apart, {}, 0, [&] {
    if (task.is_search) return run_search(ledger);
    const LabelCounter uncounted(nullptr);
    Replayer draws(script, task.is_attempt ? Replayer::Ending::zeros : Replayer::Ending::afresh,
                   ledger.tape, ledger.log, watcher_);
    draws.showing = !task.is_attempt;
    run_case(ledger, draws, CaseSource::replay, task.example);
  });
}

CaseResult Cases::result_of(Outcome outcome, const Ledger& ledger) const {
  CaseResult result{std::move(outcome)};
  std::vector<Failure>& failures = result.failures = take_failures(result.outcome);
  result.out_of_time = !failures.empty() && failures.front().kind == FailureKind::timeout &&
                       failures.front().message != timeout_failure(plan_.case_timeout).message;
  add_throw_site(failures, ledger.thrown);
  return result;
}

Search Cases::search_of(Outcome outcome, const Ledger& ledger) const {
  Search search{result_of(std::move(outcome), ledger), ledger.progress, ledger.labels.counts()};
  search.uncovered = ledger.labels.uncovered(ledger.progress.cases);
  if (!search.progress.finished) search.draws = ledger.tape.copy();
  return search;
}

std::string Cases::describe_running_case(const Ledger& ledger) {
  const bool is_example = ledger.progress.source == CaseSource::example;
  const Task task{.example = is_example ? ledger.progress.index : Property::no_example};
  const Trace script = script_of(ledger.tape.copy());
  const std::string input = bytes_of(&task) + bytes_of(script.data(), script.size());
  const Isolation how{.limit = scaled(std::chrono::milliseconds(250)), .name_frames = false};
  if (!isolator_.run_afresh(input, how)) isolator_.run(input, how);
  return fmt::format(
      "  The input of that case, with the seed {}:\n{}", plan_.run_seed,
      indent(describe_input(log().shown(), log().places(), property_.parts, property_.parameters),
             "  "));
}

void Cases::run_search(Ledger& ledger) {
  ledger.progress = {};
  ledger.labels.size = ledger.tape.size = 0;
  ledger.progress.finished = pass_given_cases(ledger) && pass_generated_cases(ledger);
}

Cases::End Cases::run_case(Ledger& ledger, Draws& draws, CaseSource source, std::size_t example) {
  ledger.progress.source = source;
  if (watcher_ != nullptr) watcher_->start_case(source);
  const End end = run_one_case(property_, draws, example, ledger.thrown, plan_.case_timeout);
  if (end != End::stopped && hunts_leak_ && os::has_leaks()) return End::stopped;
  if (end == End::passed) ++ledger.progress.passed;
  return end;
}

bool Cases::pass_given_cases(Ledger& ledger) {
  const LabelCounter uncounted(nullptr);
  const auto passes = [&](const Trace& script, CaseSource source, std::size_t example) {
    Replayer draws(script, Replayer::Ending::afresh, ledger.tape, ledger.log, watcher_);
    draws.showing = true;
    return run_case(ledger, draws, source, example) != End::stopped;
  };
  std::size_t& index = ledger.progress.index;
  for (index = 0; index < plan_.examples; ++index) {
    if (!passes({}, CaseSource::example, index)) return false;
  }
  PropertyRecord so_far;
  for (index = 0; index < plan_.saved.size(); ++index) {
    const SavedCase& saved = plan_.saved[index];
    if (!passes(script_of(saved.regression.draws), CaseSource::regression, Property::no_example)) {
      break;
    }
    so_far.notices += saved.notice_for(ledger.log.shown()) + saved.notice_of_need();
  }
  if (!so_far.notices.empty()) record(so_far);
  return index == plan_.saved.size();
}

bool Cases::pass_generated_cases(Ledger& ledger) {
  LabelCounter labels(&ledger.labels);
  Scoreboard scores;
  RandomDraws draws(ledger.tape, watcher_);
  std::unique_ptr<Climb> climb;
  Progress& progress = ledger.progress;
  // Up to ten times the cases run, while a label is short of its share but not yet clearly.
  const auto settles_cover = [&] {
    return progress.cases / 10 < plan_.cases && progress.discarded < plan_.discards &&
           ledger.labels.is_cover_in_doubt(progress.cases);
  };
  const auto wants_more = [&] {
    return progress.cases < plan_.cases ? progress.discarded <= plan_.discards : settles_cover();
  };
  for (std::uint64_t seed = plan_.first_seed; wants_more(); ++seed) {
    draws.start(seed, static_cast<std::uint64_t>(progress.cases));
    const End end = climb ? run_scored_case(ledger, draws, *climb, seed)
                          : run_case(ledger, draws, CaseSource::generated);
    labels.end_case(end != End::discarded);
    if (end == End::stopped) return false;
    ++(end == End::passed ? progress.cases : progress.discarded);
    const auto scored = scores.take();
    if (climb && end == End::passed) climb->climber.learn(climb->sample, scored);
    if (!climb && !scored.empty()) climb = std::make_unique<Climb>(ledger.tape, watcher_, seed);
  }
  return true;
}

Cases::End Cases::run_scored_case(Ledger& ledger, Draws& fresh, Climb& climb, std::uint64_t seed) {
  // The first cases find a place to start from, and some later ones may find a better.
  const std::int64_t passed = ledger.progress.cases;
  const bool climbs = passed >= std::clamp<std::int64_t>(plan_.cases / 6, 4, 100) && seed % 8 != 0;
  const SampleView proposal = climbs ? climb.climber.propose() : SampleView();
  if (!proposal.nodes.empty()) climb.player.start(proposal, seed, Distribution::max_size / 5);
  Sampler draws(proposal.nodes.empty() ? fresh : climb.player, climb.sample);
  return run_case(ledger, draws, CaseSource::generated);
}

void fields(Archive& archive, CaseResult& result) {
  archive.field("outcome", result.outcome);
  archive.field("failures", result.failures);
  archive.field("out_of_time", result.out_of_time);
}

void fields(Archive& archive, Search& search) {
  std::string progress = bytes_of(&search.progress);
  archive.field("progress", progress);
  read_bytes(progress, &search.progress);
  archive.field("result", search.result);
  archive.field("labels", search.labels);
  archive.field("draws", search.draws);
}

}  // namespace assay::detail
