#include "run.hpp"

#include <algorithm>
#include <cstring>

#include "assay/base/format.hpp"
#include "report.hpp"

namespace assay::detail::interleave {
namespace {

std::string describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::foreign_thread:
      return "it has a thread that a library's initialiser or the C library started";
    case Obstacle::signal:
      return "a signal reached one of its threads while they all waited";
    case Obstacle::outside_help:
      return "it waits while a child process, a timer or a library's own thread is running";
    case Obstacle::cancellation:
      return "it cancels a thread";
    case Obstacle::futex:
      break;
  }
  return "it does more with a futex than wait and wake";
}

void add_note(Run& run, TracedNote told, bool has_failed) {
  const Note& note = told.note;
  switch (note.kind) {
    case Note::Kind::first_thread:
      run.has_threads = true;
      break;
    case Note::Kind::preempted:
      ++run.preemptions;
      [[fallthrough]];
    case Note::Kind::switched:
      run.switches.push_back(note.at);
      break;
    case Note::Kind::racy_site:
      run.racy_sites.push_back(note.at.site);
      break;
    case Note::Kind::skipped_time:
      run.has_guessed = run.has_guessed || !has_failed;
      break;
    case Note::Kind::kernel_timeout:
      run.had_kernel_timeout = !has_failed;
      break;
    case Note::Kind::gave_up:
      run.obstacle = describe(note.obstacle);
      break;
    case Note::Kind::totals:
      run.totals = note;
      break;
    case Note::Kind::deadlocked:
    case Note::Kind::endless:
      if (has_failed) break;
      run.has_guessed = true;
      run.stuck.push_back(std::move(told));
      break;
    default:
      if (!has_failed) run.story.push_back(std::move(told));
  }
}

const Failure* first_failure(const Outcome& outcome) {
  if (!outcome.failures.empty()) return &outcome.failures.front();
  for (const Outcome& child : outcome.children) {
    if (const Failure* const failure = first_failure(child)) return failure;
  }
  return nullptr;
}

Input input_in(const CaseRecord& record) {
  const ReplayLog& log = record.ledger.log;
  Input input{.draws = record.ledger.tape.copy(),
              .trace = log.is_full() ? Trace() : log.trace(),
              .shown = log.shown(),
              .is_discarded = record.is_discarded};
  if (record.is_example) input.example = record.example;
  if (!input.shown.empty())
    input.description =
        describe_input(input.shown, log.places(), record.parts, record.parameters.data());
  return input;
}

}  // namespace

Run read_run(RunResult result, const CaseRecord* record) {
  Run run;
  bool has_failed = false;
  for (const std::string& bytes : std::exchange(result.schedule_notes, {})) {
    has_failed = has_failed || bytes.empty();
    if (bytes.size() < sizeof(Note)) continue;
    TracedNote told{.trace = bytes.substr(sizeof(Note))};
    std::memcpy(&told.note, bytes.data(), sizeof(Note));
    add_note(run, std::move(told), has_failed);
  }
  Outcome& outcome = (run.result = std::move(result)).outcome;
  // As in a part whose end the test's own code has judged.
  if (!run.stuck.empty() && outcome.status != Status::failed) {
    fail_outcome(outcome, "deadlock");
    outcome.failures.back().kind = FailureKind::deadlock;
  }
  if (outcome.status == Status::failed) {
    const Failure* const failure = first_failure(outcome);
    run.failure = failure != nullptr ? *failure : Failure();
  }
  if (run.failure && run.failure->kind == FailureKind::timeout) {
    run.obstacle =
        fmt::format("one schedule {}, as instrumented code is slow", run.failure->message);
  } else if (run.failure && run.has_threads && run.had_kernel_timeout) {
    run.obstacle =
        "it fails after a timeout of poll, select, epoll or a socket, which a held thread may have "
        "caused";
  }
  if (record != nullptr && record->has_begun) run.input = input_in(*record);
  return run;
}

}  // namespace assay::detail::interleave
