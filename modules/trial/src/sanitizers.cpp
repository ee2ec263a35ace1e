// Gives a sanitizer's report to the case, subtest or test that was running. A supervisor finds
// every report that is not taken here, so this decides a verdict only in the bare binary.
#include "sanitizers.hpp"

#include <atomic>
#include <cstdio>

#include "assay/base/own_work.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/framework.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

/// The log of a bare binary, and the process that takes from it.
SanitizerReports* bare_reports = nullptr;
int bare_reader = 0;
std::atomic<unsigned> children_looked_at = 0;

bool is_bare_reader() { return bare_reports != nullptr && bare_reader == os::process_id(); }

std::vector<Failure> take_and_print(Reporters from) {
  const Link* link = Link::current();
  const bool is_reader = link != nullptr ? link->is_the_tests_process() : is_bare_reader();
  SanitizerFindings found = take_sanitizer_reports(is_reader ? from : Reporters::this_process);
  std::fwrite(found.text.data(), 1, found.text.size(), stderr);
  return std::move(found.failures);
}

/// Runs after every static's destructor, when main has chosen its status.
void fail_for_last_reports() {
  if (!is_bare_reader()) return;
  const std::vector<Failure> failures = take_and_print(Reporters::all);
  delete std::exchange(bare_reports, nullptr);
  if (failures.empty()) return;
  for (const Failure& failure : failures) std::fputs(describe(failure).c_str(), stderr);
  os::flush_streams();
  os::write_coverage();
  os::exit_now(EXIT_FAILURE);
}

}  // namespace

void collect_sanitizer_reports() {
  if (are_reports_directed()) return;
  const OwnWork exempt;
  const Suite* suite = current_suite();
  bare_reports = new SanitizerReports(suite != nullptr ? suite->state_dir : "");
  bare_reports->enter_unsupervised();
  bare_reader = os::process_id();
  os::after_statics(fail_for_last_reports);
}

void watch_forks(bool (*is_for_death_test)()) {
  static auto* const ask = is_for_death_test;
  os::in_each_fork([] {
    if (ask()) leave_reports_to_death_test();
  });
}

void fail_for_sanitizer_reports() {
  const unsigned children = os::children_waited_for();
  if (!os::has_heard_lines() && children == children_looked_at.load(std::memory_order_relaxed)) {
    return;
  }
  children_looked_at = children;
  const OwnWork exempt;
  for (const Failure& failure : take_and_print(Reporters::ended_processes)) fail(failure);
}

bool probe_for_leaks() {
  fail_for_sanitizer_reports();
  if (!os::has_leaks()) return false;
  const OwnWork exempt;
  for (const Failure& failure : take_and_print(Reporters::ended_processes)) {
    if (!is_leak(failure)) fail(failure);
  }
  return true;
}

std::vector<Failure> take_reports_of_process() { return take_and_print(Reporters::all); }

void fail_for_all_sanitizer_reports() {
  if (!is_bare_reader()) return fail_for_sanitizer_reports();
  const OwnWork exempt;
  for (const Failure& failure : take_and_print(Reporters::all)) fail(failure);
}

}  // namespace assay::detail
