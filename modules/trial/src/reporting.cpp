#include "assay/trial/reporting.hpp"

#include <cstdio>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct Declaration {
  std::string file;
  bool looked = false;
  std::optional<Suite> suite;
};

Declaration& declaration() {
  static auto* const instance = new Declaration();
  return *instance;
}

/// The bare binary's process, once Assay has failed something outside any test.
int failed_outside_tests = 0;

/// Runs after every static's destructor, for a failure that came after main had chosen its status.
[[gnu::destructor]] void fail_at_exit() {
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

bool emit(Event event, std::string_view payload) {
  const std::scoped_lock lock(running().mutex);
  EventSink* sink = running().capturing != nullptr ? running().capturing : Link::current();
  if (sink != nullptr) sink->write(event, payload);
  return sink != nullptr;
}

bool is_supervised() { return running().capturing != nullptr || Link::current() != nullptr; }

void install_framework(Framework& framework) { running().framework = &framework; }

void on_failure(const Failure& failure, bool in_destructor) {
  const OwnWork exempt;
  for (Scope* scope = Scope::current(); scope != nullptr; scope = scope->parent()) {
    ScopeAccess::mark_failed(*scope);
    if (scope->kind() == Scope::Kind::apart) break;
  }
  Failure located = abridged(failure);
  located.file = locate_source(failure.file);
  const Link* link = Link::current();
  if (running().capturing == nullptr && link != nullptr && !link->is_the_tests_process()) {
    // In a process that the test forked, a failure is only shown, as it is without Assay.
    std::fputs(describe(located).c_str(), stdout);
    std::fflush(stdout);
  }
  emit(Event::failure, to_binary(located));
  release_notes(in_destructor);
}

void on_skip(const std::string& reason) {
  const OwnWork exempt;
  Scope* scope = Scope::current();
  if (scope != nullptr) ScopeAccess::mark_skipped(*scope);
  if (scope == nullptr || !scope->is_subtest_of_case()) emit(Event::skip, abridged(reason));
}

void fail(const Failure& failure, Severity severity) {
  const OwnWork exempt;
  if (Framework* framework = running().framework) {
    if (Scope::current() == nullptr && !is_supervised()) failed_outside_tests = os::process_id();
    return framework->fail(failure, severity);
  }
  if (!is_supervised()) std::fputs(describe(failure).c_str(), stderr);
  on_failure(failure);
}

void skip(const std::string& reason) {
  const OwnWork exempt;
  if (Framework* framework = running().framework) return framework->skip(reason);
  on_skip(reason);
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

void guard(FunctionRef<void()> body) {
  try {
    body();
  } catch (const Leaving& leaving) {
    leaving.report();
  } catch (const std::exception& thrown) {
    const OwnWork exempt;
    fail({.kind = FailureKind::exception,
          .message = fmt::format("C++ exception with description \"{}\" thrown in the test body.",
                                 thrown.what())},
         Severity::fatal);
  } catch (...) {
    // One that is no C++ exception is a thread being cancelled, and must go on.
    if (!std::current_exception()) throw;
    const OwnWork exempt;
    fail({.kind = FailureKind::exception,
          .message = "Unknown C++ exception thrown in the test body."},
         Severity::fatal);
  }
}

void set_suite_file(const std::string& file) { declaration() = {.file = file}; }

const Suite* current_suite() {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  Declaration& declared = declaration();
  if (!std::exchange(declared.looked, true)) {
    if (declared.file.empty() && Link::current() != nullptr) {
      declared.file = Link::current()->request().suite_file;
    }
    if (declared.file.empty()) declared.file = os::own_executable() + ".assay";
    if (os::exists(declared.file)) declared.suite = load_suite(declared.file);
  }
  return declared.suite ? &*declared.suite : nullptr;
}

const Suite& require_suite(std::string_view feature) {
  if (const Suite* suite = current_suite()) return *suite;
  throw error(
      "{} needs a test that an assay_add_*_tests function or assay_discover_tests has "
      "declared, but {} is not there; if the executable was moved, move that file with it",
      feature, declaration().file);
}

std::vector<std::string> lookalikes_of(const std::string& name) {
  Framework* framework = running().framework;
  return framework != nullptr ? framework->lookalikes(name) : std::vector<std::string>();
}

std::string locate_source(const std::string& file) {
  const OwnWork exempt;
  if (file.empty() || (file.starts_with('/') && os::exists(file))) return file;
  const Suite* suite = current_suite();
  return suite != nullptr ? suite->locate(file) : file;
}

}  // namespace assay::detail
