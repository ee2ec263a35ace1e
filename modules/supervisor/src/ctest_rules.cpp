#include "ctest_rules.hpp"

#include <algorithm>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/supervisor.hpp"

namespace assay::detail {
namespace {

bool has_own_clock(const Suite& suite) {
  return !suite.property("TIMEOUT_AFTER_MATCH").empty() ||
         !suite.property("TIMEOUT_SIGNAL_NAME").empty();
}

bool has_skip_code(const std::vector<Record>& properties, const Sightings& seen) {
  return parse_real(value_of(properties, "SKIP_RETURN_CODE")) ==
         static_cast<double>(seen.exit_code);
}

/// Why the properties fail a test that has exited, or empty.
std::string objection_of(const std::vector<Record>& properties, const Sightings& seen) {
  const auto patterns = [&](const char* name) { return join(items_of(properties, name), "', '"); };
  const std::string required = patterns("PASS_REGULAR_EXPRESSION");
  std::string reason;
  if (seen.fail) {
    reason = fmt::format("error regular expression found in its output: '{}'",
                         patterns("FAIL_REGULAR_EXPRESSION"));
  } else if (!required.empty() && !seen.pass) {
    reason = fmt::format("required regular expression not found in its output: '{}'", required);
  } else if (required.empty() && seen.exit_code != 0) {
    reason = fmt::format("exited with status {}", seen.exit_code);
  }
  if (!is_on(value_of(properties, "WILL_FAIL"))) return reason;
  return reason.empty() ? "it has WILL_FAIL, and did not fail" : "";
}

std::optional<RunResult> run_watched(Supervisor& supervisor, const Suite& suite,
                                     const Assignment& assignment,
                                     FunctionRef<void()> while_running, std::string* closing) {
  Assignment provisional = assignment;
  provisional.is_provisional = true;
  std::chrono::milliseconds limit = {};
  if (has_own_clock(suite)) {
    limit = std::chrono::milliseconds(complete_request(suite, assignment).limit_ms);
    provisional.limit_ms = 0;
  }
  CTestWatch watch(suite.properties, limit, suite.variable("ASSAY_TIMEOUT_SCALE"));
  const auto keep_time = [&] {
    if (while_running) while_running();
    const int signal = watch.signal_due();
    if (signal == os::kill_signal) supervisor.stop_test(watch.timeout().value_or(Failure()));
    if (signal != os::kill_signal && signal != 0) supervisor.signal_test(signal);
  };
  supervisor.output().tap = [&](std::string_view bytes) { watch.add_output(bytes); };
  std::optional<RunResult> result = supervisor.run(suite, provisional, keep_time);
  supervisor.output().tap = nullptr;
  if (!result) return result;

  Outcome& outcome = result->outcome;
  if (std::optional<Failure> late = watch.timeout();
      late && std::ranges::count(outcome.failures, FailureKind::timeout, &Failure::kind) == 0) {
    // It has ended within its period of grace.
    fail_outcome(outcome, late->message);
    outcome.failures.back().kind = FailureKind::timeout;
    std::rotate(outcome.failures.begin(), outcome.failures.end() - 1, outcome.failures.end());
    result->rows.clear();
  }
  if (result->rows.empty() && !assignment.request.row) {
    watch.end_output();
    conclude(*result, watch, suite, assignment, closing);
  } else {
    result->seen.add(watch.sightings(0));
    if (assignment.request.row) save_outcome(outcome, suite, assignment);
  }
  return result;
}

Suite suite_of_one(Suite suite, const Assignment& assignment) {
  suite.set_properties(assignment.properties);
  return suite;
}

}  // namespace

bool is_searched(const Suite& suite) {
  return std::ranges::any_of(suite.properties, [](const Record& property) {
    return property.key.ends_with("_REGULAR_EXPRESSION");
  });
}

bool has_verdict_properties(const Suite& suite) {
  return is_searched(suite) || is_on(suite.property("WILL_FAIL")) ||
         !suite.property("SKIP_RETURN_CODE").empty();
}

bool has_breakdown(const Outcome& outcome) {
  const auto is_breakdown = [](const Failure& failure) {
    return is_own_crash(failure) || failure.kind == FailureKind::timeout ||
           failure.kind == FailureKind::memory || failure.kind == FailureKind::error;
  };
  return std::ranges::any_of(outcome.failures, is_breakdown) ||
         std::ranges::any_of(outcome.children, has_breakdown);
}

void conclude(RunResult& result, CTestWatch& watch, const Suite& suite,
              const Assignment& assignment, std::string* closing) {
  Outcome& outcome = result.outcome;
  // A program's patterns see its own output alone.
  const std::string words =
      suite.source == Suite::Source::gtest || !is_searched(suite) ? closing_lines(outcome) : "";
  watch.add_output(words);
  // A failed row or subtest fails the bare binary, whatever became of this process.
  result.seen.add(watch.sightings(any_failed(outcome.children) ? 1 : 0));
  // The supervisor has skipped one whose skip code was all that it had to say.
  const bool must_fail =
      outcome.status == Status::failed && (result.seen.exit_code <= 0 || has_breakdown(outcome) ||
                                           has_skip_code(suite.properties, result.seen));
  result.seen.has_decided =
      has_verdict_properties(suite) && outcome.status != Status::skipped && !must_fail;
  if (result.seen.has_decided) take_verdict_of_properties(outcome, suite.properties, result.seen);
  save_outcome(outcome, suite, assignment);
  if (closing != nullptr) *closing = words;
}

void take_verdict_of_properties(Outcome& outcome, const std::vector<Record>& properties,
                                const Sightings& seen) {
  const bool is_skipped = has_skip_code(properties, seen) || seen.skip;
  if (std::string objection = is_skipped ? "" : objection_of(properties, seen);
      !objection.empty()) {
    // Its own failures say more than its status does.
    if (outcome.status == Status::failed && !seen.fail &&
        value_of(properties, "PASS_REGULAR_EXPRESSION").empty())
      return;
    fail_outcome(outcome, std::move(objection));
    outcome.failures.back().kind = FailureKind::exit;
    return;
  }
  if (outcome.status == Status::failed) {
    outcome.failures.clear();
    outcome.notes.clear();
    outcome.children.clear();
    outcome.snapshots.clear();
  }
  outcome.status = is_skipped ? Status::skipped : Status::passed;
  if (is_skipped) {
    outcome.skip_reason = has_skip_code(properties, seen)
                              ? fmt::format("exited with status {}", seen.exit_code)
                              : "its output matches SKIP_REGULAR_EXPRESSION";
  }
}

std::optional<RunResult> run_with_properties(Supervisor& supervisor, const Suite& suite,
                                             const Assignment& assignment,
                                             FunctionRef<void()> while_running,
                                             std::string* closing) {
  if (assignment.properties.empty() && !has_verdict_properties(suite) && !has_own_clock(suite))
    return supervisor.run(suite, assignment, while_running);
  try {
    return run_watched(supervisor, suite_of_one(suite, assignment), assignment, while_running,
                       closing);
  } catch (const Error& failed) {
    RunResult result{blank_outcome(suite, assignment)};
    fail_outcome(result.outcome, failed.what());
    save_outcome(result.outcome, suite, assignment);
    return result;
  }
}

void finish_table(RunResult& table, const Suite& suite, const Assignment& assignment,
                  std::string* closing) {
  if (assignment.properties.empty() && !has_verdict_properties(suite))
    return save_outcome(table.outcome, suite, assignment);
  const Suite own = suite_of_one(suite, assignment);
  CTestWatch watch(own.properties);
  conclude(table, watch, own, assignment, closing);
}

}  // namespace assay::detail
