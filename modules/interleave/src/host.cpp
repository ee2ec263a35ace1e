// Joins the hooks to the supervisor: the request has the schedule, and the journal takes the notes.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/stack_trace.hpp"
#include "assay/trial/scope.hpp"
#include "own_order.hpp"

namespace assay::detail::interleave {
namespace {

bool is_stuck = false;

std::optional<Order> find_order() {
  if (const Link* const link = Link::current()) {
    const std::string& order = link->request().schedule;
    return order.empty() ? std::nullopt : std::optional(from_binary<Order>(order));
  }
  const std::optional<std::string> code = os::get_variable(schedule_variable);
  if (!code) return std::nullopt;
  os::unset_variable(schedule_variable);  // It is not for a death test's process.
  return order_from_code(*code);
}

}  // namespace

// A caller runs a test, or is about to start a thread or read a clock. So it is no warm parent.
const Order* own_order() {
  // Never destroyed, since a static's destructor may still wait for a thread.
  static Order* order = nullptr;
  if (order != nullptr) return order;
  const OwnWork own;
  if (std::optional<Order> found = find_order()) {
    order = new Order(std::move(*found));
    std::ranges::sort(order->switches);
  }
  return order;
}

const Script* script_of_process() {
  static constinit Script script{};
  static bool is_given = false;
  const Link* const link = Link::current();
  const Order* const order = own_order();
  // A fork of the test's process is not controlled.
  if (order == nullptr || order->settings.is_free ||
      (link != nullptr && !link->is_the_tests_process()) || std::exchange(is_given, true))
    return nullptr;
  script = {order->settings, order->switches.data(), order->switches.size(),
            order->racy_sites.data(), order->racy_sites.size()};
  std::atexit([] { tell(totals_so_far(), false); });
  return &script;
}

void tell(const Note& note, bool with_stack) {
  const OwnWork own;
  is_stuck = is_stuck || note.kind == Note::Kind::deadlocked || note.kind == Note::Kind::endless;
  Link* const link = Link::current();
  if (link == nullptr) return;
  if (!with_stack)
    return link->write(Event::schedule, {reinterpret_cast<const char*>(&note), sizeof note});
  // Only the thread that has the turn asks for a stack, and its own may be small.
  static std::array<char, sizeof note + (std::size_t{8} << 10U)> bytes;
  std::memcpy(bytes.data(), &note, sizeof note);
  const std::size_t size = os::take_stack_trace(std::span(bytes).subspan(sizeof note)).size();
  link->write(Event::schedule, {bytes.data(), sizeof note + size});
}

bool has_outside_help(std::size_t threads) {
  const OwnWork own;
  return os::has_company(threads);
}

void end_process() {
  const OwnWork own;
  Link* const link = Link::current();
  if (link == nullptr) {
    os::write_all(os::standard_errors,
                  is_stuck ? "assay: no thread can go on. `thread apply all bt` shows each.\n"
                           : "assay: this run cannot be kept to its schedule.\n");
    std::raise(SIGTRAP);
  } else {
    // After a failure the scheduler's verdict is not confirmed, and adds nothing.
    const Scope* const scope = Scope::current();
    if (is_stuck && (scope == nullptr || !scope->failed()))
      link->write(Event::failure, to_binary(Failure{FailureKind::deadlock, "deadlock"}));
    link->write(Event::finished);
  }
  os::flush_streams();
  os::exit_now(EXIT_FAILURE);
}

}  // namespace assay::detail::interleave
