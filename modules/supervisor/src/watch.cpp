#include "assay/supervisor/watch.hpp"

#include <array>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/system/process_tree.hpp"
#include "sanitizer_text.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

/// How long a process that is asked where it is, or is giving its last notes, may take over it.
constexpr auto time_to_answer = 1s;

class Watcher {
 public:
  Watcher(RunningTest& test, const Watch& watched) : test_(test), watched_(watched) {}

  Ending run() {
    auto next_check = Clock::now() + watch_period;
    while (true) {
      if (const auto status = wait_a_little()) return {*status};
      if (interrupted_) return stop(interruption(watched_.interrupts->received()), false);
      const auto now = Clock::now();
      if (now < next_check) continue;
      next_check = now + watch_period;
      read_events(false);
      const std::optional<Deadline> case_deadline = watched_.journal.case_deadline();
      if (const auto& last_words = watched_.builder.last_words) {
        if (now < last_words->at + time_to_answer) continue;
        return {kill()};
      }
      for (const auto& due : {case_deadline, watched_.builder.deadline()}) {
        if (due && now > due->at) return stop(timeout_failure(due->limit), true);
      }
      if (auto failure = watched_.watchdog ? watched_.watchdog() : std::nullopt) {
        const bool in_no_hurry = failure->kind != FailureKind::memory;
        return stop(std::move(*failure), in_no_hurry);
      }
    }
  }

 private:
  void read_events(bool ended) {
    watched_.journal.read(
        [&](Event event, Clock::time_point at, std::string_view payload) {
          watched_.builder.apply(event, at, payload);
        },
        ended);
  }

  std::optional<os::ExitStatus> wait_a_little() {
    const int news = test_.descriptor();
    std::array<os::Interest, 3> interests = {
        os::Interest{news}, os::Interest{watched_.output.read_end()},
        os::Interest{watched_.interrupts != nullptr ? watched_.interrupts->descriptor() : -1}};
    os::wait_for(interests, news >= 0 ? watch_period : 1ms);
    if (interests[1].ready) watched_.output.pump();
    if (interests[2].ready) interrupted_ = watched_.interrupts->received() != 0;
    const auto status = test_.poll(interests[0].ready);
    if (status) read_events(true);
    return status;
  }

  os::ExitStatus kill() {
    const os::ExitStatus status = test_.kill();
    read_events(true);
    return status;
  }

  Ending stop(Failure reason, bool ask_where) {
    watched_.builder.freeze();
    if (ask_where && watched_.journal.ask_writer_to_stop()) {
      for (const auto until = Clock::now() + time_to_answer; Clock::now() < until;) {
        if (const auto status = wait_a_little()) return {*status, std::move(reason)};
      }
    }
    return {kill(), std::move(reason)};
  }

  RunningTest& test_;
  const Watch& watched_;
  bool interrupted_ = false;
};

std::optional<Failure> failure_in(const os::ExitStatus& status, std::string_view output,
                                  const OutcomeBuilder& told, bool reports_events) {
  const auto exited = [&](std::string_view when) {
    const std::string_view summary = sanitizer_summary(output);
    if (status.code == os::ExitStatus::unknown)
      return Failure{FailureKind::exit, fmt::format("exited{}", when)};
    return Failure{.kind = FailureKind::exit,
                   .message = fmt::format("exited with {}{}{}{}", status.describe(), when,
                                          summary.empty() ? "" : ": ", summary)};
  };
  const bool sanitizer_spoke = told.last_words && told.last_words->signal == 0;
  if (sanitizer_spoke && !told.finished) {
    const std::string_view summary = sanitizer_summary(output);
    return Failure{.kind = FailureKind::sanitizer,
                   .message = summary.empty() ? "ended by a sanitizer" : std::string(summary)};
  }
  if (const int signal =
          told.last_words && !sanitizer_spoke ? told.last_words->signal : status.signal) {
    Failure crash = crash_failure({.signal = signal});
    if (told.finished) crash.message += " after the test had ended";
    return crash;
  }
  if (!reports_events) return status.succeeded() ? std::nullopt : std::optional(exited(""));
  if (!told.finished) {
    // GCC's UBSan, beside AddressSanitizer, ends the process with no word but its report.
    if (auto report = status.code != 0 ? undefined_behaviour_ending(output) : std::nullopt)
      return report;
    return exited(told.started ? " before the test had finished" : " before the test had started");
  }
  if (!status.succeeded() && !told.has_failure())
    return exited(told.is_skipped() ? " after the test was skipped" : " after the test had passed");
  if (told.withholds_snapshots && !status.succeeded() && !told.has_failure(FailureKind::snapshot))
    return exited(" after the test had ended");
  if (!told.started && !told.is_skipped() && !told.has_failure()) {
    return Failure{.message =
                       "the test did not run: the executable has no enabled test of this "
                       "name, or its main changed the filter"};
  }
  return std::nullopt;
}

void judge_end(const Ending& ending, std::string_view output, const Watch& watched, Judging how) {
  OutcomeBuilder& builder = watched.builder;
  if (watched.journal.overflowed()) {
    builder.fail(
        {.message = fmt::format(
             "the test reported more failures, notes and snapshots than there is room for, and the "
             "rest was dropped: the limit is {} MiB, or less under `ulimit -f` or `-v`",
             Journal::capacity >> 20)});
    builder.finished = builder.finished || ending.status.signal == 0;
  }
  const os::ExitStatus& status = ending.status;
  if (!ending.stopped_for && how.reports.failures.empty() && status.code > 0 &&
      how.skip_status == static_cast<unsigned>(status.code)) {
    return builder.write(Event::skip, "exited with " + status.describe());
  }
  std::optional<Failure> failure = ending.stopped_for
                                       ? ending.stopped_for
                                       : failure_in(status, output, builder, how.reports_events);
  if (failure && builder.last_words && failure->kind != FailureKind::exit && how.shows_stack) {
    if (how.name_frames || builder.is_in_apart()) {
      add_stack(*failure, builder.last_words->trace);
    } else {
      const auto frames = lines(builder.last_words->trace);
      failure->stack.assign(frames.begin(), frames.end());
    }
  }
  if (failure) how.reports.add_ending(std::move(*failure), builder.finished);
  for (Failure& found : how.reports.failures) builder.fail(std::move(found));
}

}  // namespace

os::ExitStatus ChildTest::kill() {
  child_.signal(os::kill_signal);
  return child_.wait();
}

Ending watch(RunningTest& test, const Watch& watched) { return Watcher(test, watched).run(); }

Attempt judge(const Ending& ending, const Watch& watched, Judging how) {
  watched.output.append(how.reports.text);
  std::string held = watched.builder.is_in_apart() ? watched.output.take_held() : "";
  std::string output = watched.output.take();
  judge_end(ending, held.empty() ? output : held, watched, std::move(how));
  Attempt attempt = watched.builder.finish(ending.at);
  attempt.outcome.output = std::move(output);
  attempt.outcome.peak_memory_bytes = ending.status.peak_memory_bytes;
  if (attempt.fatal_part && attempt.fatal_part_is_apart) {
    attempt.fatal_part->outcome.output = std::move(held);
    attempt.fatal_part->slate = watched.journal.slate_start();
  }
  return attempt;
}

}  // namespace assay::detail
