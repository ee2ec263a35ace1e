#include "assay/trial/reporting.hpp"

#include <cstdio>

#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/shared_memory.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

/// What the bare binary shares with its forks, in place of a journal.
struct BareForks {
  os::SharedMemory* memory = nullptr;
  int parent = 0;
} bare_forks;

std::atomic<int>* forked_failures() {
  if (Link* link = Link::current()) return &link->journal().forked_failures();
  if (bare_forks.memory == nullptr) return nullptr;
  return reinterpret_cast<std::atomic<int>*>(bare_forks.memory->data());
}

bool is_tests_fork() {
  if (const Link* link = Link::current()) return !link->is_the_tests_process();
  return bare_forks.memory != nullptr && bare_forks.parent != os::process_id();
}

void mark_scopes_failed() {
  for (Scope* scope = Scope::current(); scope != nullptr; scope = scope->parent()) {
    ScopeAccess::mark_failed(*scope);
    if (scope->kind() == Scope::Kind::apart) break;
  }
}

void tell_framework(Failure failure, Severity severity, bool comes_back) {
  failure.file = locate_source(failure.file);
  const std::string text =
      replace_all(trim(describe_without_place(failure)), std::string(1, '\0'), "\\0");
  running().framework->fail(failure, text, severity, comes_back);
}

/// The bare binary's process, once Assay has failed something outside any test.
int failed_outside_tests = 0;

/// Runs after every static's destructor, for a failure that came after main had chosen its status.
void fail_at_exit() {
  if (failed_outside_tests == 0 || failed_outside_tests != os::process_id()) return;
  os::flush_streams();
  os::write_coverage();
  os::exit_now(EXIT_FAILURE);
}

}  // namespace

Running& running() {
  static auto* const instance = new Running();
  return *instance;
}

void tell_supervisor(Event event, std::string_view payload) {
  Link* const link = Link::current();
  if (link != nullptr && running().tells_supervisor && !is_on_errand()) link->write(event, payload);
}

bool emit(Event event, std::string_view payload) {
  const std::scoped_lock lock(running().mutex);
  if (running().capturing != nullptr) running().capturing->write(event, payload);
  tell_supervisor(event, payload);
  return is_supervised();
}

bool is_supervised() {
  return running().capturing != nullptr || Link::current() != nullptr || is_on_errand();
}

void install_framework(Framework& framework) { running().framework = &framework; }

void listen_to_forks() {
  if (Link::current() != nullptr || bare_forks.memory != nullptr) return;
  bare_forks = {new os::SharedMemory(sizeof(std::atomic<int>)), os::process_id()};
}

void fail_for_forks() {
  std::atomic<int>* const count = forked_failures();
  if (count == nullptr || count->load(std::memory_order_relaxed) == 0 || is_tests_fork()) return;
  *count = 0;
  const Failure failure{FailureKind::assertion, "a check failed in a process that the test forked"};
  // A supervisor has heard of it from that process.
  const bool is_known = Link::current() != nullptr && running().capturing == nullptr;
  is_known ? fail_unrecorded(failure) : fail(failure);
}

void on_failure(const Failure& failure, Origin origin) {
  const OwnWork exempt;
  mark_scopes_failed();
  Failure located = abridged(failure);
  located.file = locate_source(failure.file);
  if (is_on_errand()) on_failure_in_errand(located, origin);
  if (is_tests_fork()) {
    // What fails in a death test is that test's business.
    const bool counts = running().framework == nullptr || !running().framework->is_in_death_test();
    if (counts) ++*forked_failures();
    if (!counts || running().capturing != nullptr) {
      os::write_all(os::standard_output, describe(located));
    }
    if (!counts) return;
  }
  emit(Event::failure, to_binary(located));
  release_notes(origin == Origin::mock_destructor);
}

void on_skip(const std::string& reason) {
  const OwnWork exempt;
  Scope* scope = Scope::current();
  if (scope != nullptr) ScopeAccess::mark_skipped(*scope);
  if (scope == nullptr || !scope->is_subtest_of_case()) emit(Event::skip, abridged(reason));
}

void fail(const Failure& failure, Severity severity) {
  const OwnWork exempt;
  const bool is_withheld = running().withholds_snapshots && failure.kind == FailureKind::snapshot;
  if (running().framework != nullptr && !is_withheld) {
    if (Scope::current() == nullptr && !is_supervised()) {
      failed_outside_tests = os::process_id();
      os::after_statics(fail_at_exit);
    }
    return tell_framework(failure, severity, true);
  }
  if (!is_supervised()) std::fputs(describe(failure).c_str(), stderr);
  on_failure(failure);
}

void fail_unrecorded(const Failure& failure) {
  const OwnWork exempt;
  mark_scopes_failed();
  if (running().framework != nullptr && !running().withholds_snapshots) {
    tell_framework(failure, Severity::nonfatal, false);
  }
}

void skip(const std::string& reason) {
  const OwnWork exempt;
  if (Framework* framework = running().framework) return framework->skip(reason);
  on_skip(reason);
}

void skip_for_lack(const std::string& reason) {
  if (Scope::current() == nullptr || running().framework == nullptr) return;
  skip(reason);
  running().framework->leave();
}

void record(const SnapshotRecord& snapshot) {
  const OwnWork exempt;
  if (is_supervised()) emit(Event::snapshot, to_binary(snapshot));
}

void record(const PropertyRecord& property) {
  const OwnWork exempt;
  if (!emit(Event::property, to_binary(property))) {
    std::fputs(describe_property(property).c_str(), stdout);
  }
}

std::vector<std::string> lookalikes_of(const std::string& name) {
  Framework* framework = running().framework;
  return framework != nullptr ? framework->lookalikes(name) : std::vector<std::string>();
}

}  // namespace assay::detail
