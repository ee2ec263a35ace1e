#include "assay/trial/isolation.hpp"

#include <cstdlib>

#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "collect.hpp"
#include "heir.hpp"
#include "running.hpp"
#include "time_limit.hpp"

namespace assay::detail {
namespace {

void run_between_events(const Place& place, FunctionRef<void()> body) {
  const LimitLevel own_limit;
  {
    const OwnWork exempt;
    emit(Event::started, to_binary(place));
  }
  body();
  emit(Event::ended);
}

[[noreturn]] void leave_child(bool leaked) {
  os::flush_streams();
  os::write_coverage();
  os::exit_now(leaked ? EXIT_FAILURE : EXIT_SUCCESS);
}

[[noreturn]] void check_and_leave_child() {
  if (Framework* framework = running().framework) {
    framework->intercept([&] { framework->check_mocks(); });
  }
  os::flush_streams();
  leave_child(os::has_leaks());
}

void run_as_childs_test(const Place& place, FunctionRef<void()> body, const Isolation& how) {
  running().capturing = nullptr;
  running().limits.emplace(Clock::now(), how.limit);
  run_between_events(place, body);
  const OwnWork exempt;
  emit(Event::finished);
}

[[noreturn]] void run_in_child(const Place& place, FunctionRef<void()> body,
                               const Isolation& how) noexcept {
  // Handlers run last first, so this one keeps the program's earlier ones from running.
  static bool has_returned = false;
  has_returned = false;
  if (how.check_leaks) {
    const OwnWork exempt;
    if (Framework* framework = running().framework) framework->watch_mocks();
    std::atexit([] {
      if (has_returned) check_and_leave_child();
    });
  }
  run_as_childs_test(place, body, how);
  const OwnWork exempt;
  has_returned = true;
  if (!how.check_leaks) leave_child(false);
  // In a fork of the bare binary, nothing else would hear of a failure in a static's destructor.
  if (Framework* framework = running().framework)
    framework->intercept([] { std::exit(EXIT_SUCCESS); });
  std::exit(EXIT_SUCCESS);
}

Outcome run_in_heir(Heir& heir, const Place& place, FunctionRef<void()> body,
                    const Isolation& how) noexcept {
  run_as_childs_test(place, body, how);
  const OwnWork exempt;
  // A process that the body has forked may get here too.
  if (!how.goes_on() || !Link::current()->is_the_tests_process()) leave_child(false);
  if (os::has_leaks()) leave_child(true);
  std::optional<Outcome> outcome = heir.go_on();
  if (!outcome) leave_child(false);
  return std::move(*outcome);
}

}  // namespace

Outcome unfinished_outcome(const Place& place) {
  return {.name = place.name, .file = place.file, .line = place.line};
}

Place current_place(const std::string& name) {
  const Scope* scope = Scope::current();
  return {name.empty() && scope != nullptr ? scope->name() : name,
          locate_source(running().test.file), running().test.line};
}

bool run_scope(Scope::Kind kind, std::string name, std::size_t row, FunctionRef<void()> body) {
  bool failed = false;
  const auto run = [&] {
    Scope scope(kind, std::move(name), row);
    guard(body);
    scope.end();
    failed = scope.failed();
  };
  if (Framework* framework = running().framework) {
    framework->intercept(run);
  } else {
    run();
  }
  return !failed;
}

void run_reporting_to(EventSink& sink, const Place& place, FunctionRef<void()> body) {
  const auto send_events_to = [](EventSink* next) {
    const std::scoped_lock lock(running().mutex);
    return std::exchange(running().capturing, next);
  };
  EventSink* const outer = send_events_to(&sink);
  run_between_events(place, body);
  send_events_to(outer);
}

Attempt finish_attempt(OutcomeBuilder& builder) {
  const OwnWork exempt;
  const auto now = Clock::now();
  std::string fatal_subtest = builder.running_subtest();
  Outcome outcome = builder.finish(now);
  const auto end = builder.ended.value_or(builder.last_words ? builder.last_words->at : now);
  outcome.duration_ms = milliseconds_in(end - builder.started.value_or(end));
  return {std::move(outcome), std::move(fatal_subtest)};
}

Outcome collect(const Place& place, FunctionRef<void()> body) {
  std::optional<OwnWork> exempt(std::in_place);
  OutcomeBuilder builder(unfinished_outcome(place), Clock::now(), {});
  exempt.reset();
  run_reporting_to(builder, place, body);
  return finish_attempt(builder).outcome;
}

Attempt collect_in_child(const Place& place, FunctionRef<void()> body, const Isolation& how) {
  std::optional<OwnWork> exempt(std::in_place);
  const Link* link = Link::current();
  Request request = link != nullptr ? link->request() : Request{.seed = run_seed()};
  request.warm_point = WarmPoint::none;
  auto journal = std::make_unique<Journal>();
  journal->write(Event::request, to_binary(request));
  std::optional<OutputPipe> output(Relay::nothing);
  std::optional<Heir> heir;
  if (how.goes_on) heir.emplace();
  const auto start = Clock::now();
  std::optional<os::Child> child = os::fork_child();
  if (!child) {
    if (heir) heir->set_aside(output->pipe().write);
    os::duplicate(output->write_end(), os::standard_output);
    os::duplicate(output->write_end(), os::standard_errors);
    output.reset();
    Link::attach(std::move(journal));
    exempt.reset();
    if (heir) return {run_in_heir(*heir, place, body, how)};
    run_in_child(place, body, how);
  }

  OutcomeBuilder builder(unfinished_outcome(place), start, how.limit);
  ChildTest test(std::move(*child));
  const Watch watched{*journal, builder, *output, nullptr, how.watchdog};
  const Ending ending = heir ? heir->watch(test, watched) : watch(test, watched);
  std::string printed = output->take();
  judge(ending, printed, watched, {.name_frames = how.name_frames});
  // A supervisor would remove them with the test's TMPDIR.
  if (link == nullptr && !builder.finished) os::remove_folders_of(test.id());
  Attempt attempt = finish_attempt(builder);
  attempt.outcome.peak_memory_bytes = ending.status.peak_memory_bytes;
  attempt.outcome.output = std::move(printed);
  if (heir) heir->give_way(test, attempt.outcome, *output);
  return attempt;
}

Outcome attempt_until_whole(FunctionRef<Attempt()> attempt) {
  ChildChoice& choice = running().children;
  const std::size_t omitted_before = choice.omitted.size();
  auto [outcome, fatal_subtest] = attempt();
  for (std::size_t i = 0; i < most_omitted_subtests && !fatal_subtest.empty(); ++i) {
    choice.omitted.push_back(choice.path + fatal_subtest);
    Attempt next = attempt();
    outcome = merge_runs(std::move(outcome), std::move(next.outcome));
    fatal_subtest = std::move(next.fatal_subtest);
  }
  choice.omitted.resize(omitted_before);
  return std::move(outcome);
}

Outcome capture(FunctionRef<void()> body) {
  return collect(current_place({}), [&] { run_scope(Scope::Kind::apart, {}, 0, body); });
}

Outcome isolate(FunctionRef<void()> body, const Isolation& how) {
  const auto kind = how.name.empty() ? Scope::Kind::apart : Scope::Kind::test;
  const auto in_scope = [&] { run_scope(kind, how.name, 0, body); };
  return collect_in_child(current_place(how.name), in_scope, how).outcome;
}

bool can_isolate() { return os::thread_count() == 1 && !os::under_debugger(); }

}  // namespace assay::detail
