// The running test's own view of its time limits. A supervisor enforces them. In the bare binary a
// late test fails when it ends, and one that never would ends the process.
#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process_tree.hpp"
#include "running.hpp"

namespace assay::detail {

std::chrono::milliseconds scaled(std::chrono::milliseconds limit) {
  return scale_limit(limit, os::get_variable("ASSAY_TIMEOUT_SCALE"));
}

bool is_debugged() {
  static const bool is_attached = os::under_debugger();
  return is_attached;
}

std::optional<Deadline> current_deadline() {
  const std::scoped_lock lock(running().mutex);
  return running().limits ? running().limits->deadline() : std::nullopt;
}

void set_time_limit(std::chrono::milliseconds limit) {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  if (Link::current() == nullptr && limit.count() > 0 && is_debugged()) return;
  if (running().limits) running().limits->set(limit);
  if (Scope* scope = Scope::current(); scope != nullptr && scope->is_subtest_of_case()) {
    // The limit needs something to end with.
    emit(Event::enter, to_binary(PartStart{{scope->name()}}));
    scope->at_end([] { emit(Event::leave); });
  }
  emit(Event::limit, std::to_string(limit.count()));
  watch_for_hang();
}

void set_case_deadline(std::optional<Deadline> deadline) {
  if (is_on_errand()) return;
  if (Link* link = Link::current()) return link->journal().set_case_deadline(deadline);
  if (!is_debugged()) running().case_deadline = deadline;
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
