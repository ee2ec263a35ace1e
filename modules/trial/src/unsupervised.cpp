// With no supervisor, a process that crashes, exits or hangs in a part of a test is over. It says
// what it knows and how to learn the rest, and its status is not 0.
#include <cstdlib>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/replaced_stream.hpp"
#include "assay/system/signals.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

/// Ending the process costs all later tests their run, so a merely slow test is waited for.
constexpr std::chrono::seconds bare_binary_patience{3};

/// The process that is to report its end, or 0.
std::atomic<int> reporting_process = 0;
std::chrono::milliseconds limit_of_timer;

void print_now(const std::string& text) { os::write_all(os::standard_output, text); }

/// It is not safe in a signal handler. But the process is lost already, and a timer ends it if this
/// hangs.
bool report_end(Failure cause) {
  int process = os::process_id();
  if (Link::current() != nullptr || !reporting_process.compare_exchange_strong(process, 0))
    return false;
  const OwnWork exempt;
  os::end_after(std::chrono::seconds(30));
  os::flush_streams();
  os::CapturedOutput::spill_all();
  Running& state = running();
  if (state.capturing != nullptr) {
    Outcome so_far = OutcomeBuilder(*state.capturing).finish(Clock::now()).outcome;
    for (const Failure& failure : take_failures(so_far)) {
      if (failure.kind != FailureKind::error) print_now(describe(failure));
    }
  }
  if (const Scope* scope = Scope::current()) cause.message += "\nin " + scope->name();
  cause.file = state.test.file;
  cause.line = state.test.line;
  print_now(describe(cause));
  const auto test = state.framework != nullptr ? state.framework->running_test() : std::nullopt;
  if (test && state.arguments && state.capturing != nullptr) {
    std::vector<std::string> command = {os::own_executable(), "--assay_test=" + test->name};
    if (const Suite* suite = current_suite(); suite != nullptr && !suite->emulator.empty())
      command = suite->command_with({command.back()});
    if (test->name != test->place.name) command.push_back("--assay_name=" + test->place.name);
    print_now(
        fmt::format("  No supervisor outlives this process. To finish the test, run:\n"
                    "    ASSAY_SEED={} {}\n",
                    run_seed(), shell_command(command)));
  }
  if (state.last_report) print_now(state.last_report());
  if (test) print_now("[  FAILED  ] " + test->name + "\n");
  return true;
}

void on_bare_signal(int signal) {
  if (signal == os::stop_signal()) {
    report_end(timeout_failure(limit_of_timer));
    os::exit_now(EXIT_FAILURE);
  }
  if (running().capturing == nullptr) return;
  report_end(signal == 0 ? Failure{FailureKind::crash, "ended by a sanitizer"}
                         : crash_failure({.signal = signal}));
}

/// The body's own status, which may be 0, is never passed on.
void on_bare_exit() {
  if (running().capturing == nullptr) return;
  if (report_end({FailureKind::exit, "exited before the test had finished"})) {
    os::exit_now(EXIT_FAILURE);
  }
}

}  // namespace

void watch_for_end() {
  Framework* const framework = running().framework;
  if (Link::current() != nullptr || (framework != nullptr && framework->is_in_death_test())) return;
  if (reporting_process.exchange(os::process_id()) != 0) return;
  os::on_fatal_signal(on_bare_signal);
  os::at_immediate_exit(on_bare_exit);
  std::atexit(on_bare_exit);
  os::at_quick_exit(on_bare_exit);
}

void watch_for_hang() {
  if (Link::current() != nullptr) return;
  const OwnWork exempt;
  std::optional<Deadline> due = current_deadline();
  if (const auto& own = running().case_deadline; own && (!due || own->at < due->at)) due = own;
  if (!due) return os::stop_after({});
  watch_for_end();
  limit_of_timer = due->limit;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(due->at - Clock::now());
  os::stop_after(std::max(left, {}) + bare_binary_patience);
}

LastReport::LastReport(FunctionRef<std::string()> report)
    : outer_(std::exchange(running().last_report, report)) {}

LastReport::~LastReport() { running().last_report = outer_; }

}  // namespace assay::detail
