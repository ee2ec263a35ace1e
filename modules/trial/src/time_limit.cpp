#include "time_limit.hpp"

#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"
#include "assay/trial/isolation.hpp"
#include "running.hpp"
#include "understudy.hpp"

namespace assay::detail {
namespace {

/// Ending the process costs all later tests their run, so a merely slow test is waited for.
constexpr std::chrono::seconds bare_binary_patience{3};

std::string& hang_report() {
  static auto* const text = new std::string();
  return *text;
}

void report_hang(int signal) {
  if (signal != os::stop_signal()) return;
  os::write_all(os::standard_output, hang_report());
  os::exit_now(EXIT_FAILURE);
}

}  // namespace

void watch_for_hang() {
  if (Link::current() != nullptr) return;
  const OwnWork exempt;
  const auto due = current_deadline();
  if (!due || has_understudy()) return os::stop_after({});
  Failure failure = timeout_failure(due->limit);
  failure.file = running().test.file;
  failure.line = running().test.line;
  hang_report() = describe(failure) + "[  FAILED  ] " + running().test.name + "\n";
  os::on_fatal_signal(report_hang);
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(due->at - Clock::now());
  os::stop_after(std::max(left, {}) + bare_binary_patience);
}

std::chrono::milliseconds scaled(std::chrono::milliseconds limit) {
  return scale_limit(limit, os::get_variable("ASSAY_TIMEOUT_SCALE"));
}

std::optional<Deadline> current_deadline() {
  const std::scoped_lock lock(running().mutex);
  return running().limits ? running().limits->deadline() : std::nullopt;
}

void set_time_limit(std::chrono::milliseconds limit) {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  if (Link::current() == nullptr && os::under_debugger()) return;
  if (running().limits) running().limits->set(limit);
  if (Scope* scope = Scope::current(); scope != nullptr && scope->is_subtest_of_case()) {
    // The limit needs something to end with.
    emit(Event::enter, to_binary(Place{scope->name()}));
    scope->at_end([] { emit(Event::leave); });
  }
  emit(Event::limit, std::to_string(limit.count()));
  watch_for_hang();
}

void forgive_time(Clock::duration spent) {
  const std::scoped_lock lock(running().mutex);
  if (running().limits) running().limits->forgive(spent);
  watch_for_hang();
}

LimitLevel::LimitLevel() {
  const std::scoped_lock lock(running().mutex);
  if (running().limits) running().limits->push(Clock::now());
}

LimitLevel::~LimitLevel() {
  const std::scoped_lock lock(running().mutex);
  if (running().limits) running().limits->pop(Clock::now());
  watch_for_hang();
}

}  // namespace assay::detail
