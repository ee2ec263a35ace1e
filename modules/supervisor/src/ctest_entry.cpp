#include "assay/supervisor/ctest_entry.hpp"

#include <algorithm>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/supervisor/supervisor.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "launcher.hpp"

namespace assay::detail {
namespace {

std::string verdict_line(const Outcome& outcome, bool is_child) {
  // A child's tag differs from GoogleTest's own, which IDEs take to be the test's.
  const Status status = outcome.status;
  const std::string_view tag = is_child ? (status == Status::passed    ? "  ok     "
                                           : status == Status::skipped ? "  skipped"
                                                                       : "  failed ")
                                        : (status == Status::passed    ? "[       OK ]"
                                           : status == Status::skipped ? "[  SKIPPED ]"
                                                                       : "[  FAILED  ]");
  return fmt::format("{} {} ({} ms){}{}\n", tag, outcome.name,
                     static_cast<std::int64_t>(outcome.duration_ms),
                     outcome.skip_reason.empty() ? "" : ": ", trim(outcome.skip_reason));
}

std::string closing_lines(const Outcome& outcome) {
  std::string text = describe_details(outcome);
  if (!outcome.seed.empty() && outcome.status == Status::failed)
    text += "seed: " + outcome.seed + "\n";
  if (!outcome.rerun.empty()) text += "rerun: " + outcome.rerun + "\n";
  text += verdict_line(outcome, false);
  if (outcome.status == Status::passed) text += "[  PASSED  ] 1 test.\n";
  return text;
}

bool is_searched(const Suite& suite) {
  return !suite.property("PASS_REGULAR_EXPRESSION").empty() ||
         !suite.property("FAIL_REGULAR_EXPRESSION").empty();
}

/// Whether CTest may pass a test that exits with a failure. A script may set any property.
bool may_be_overruled(const Suite& suite) {
  return is_searched(suite) || !suite.property("WILL_FAIL").empty() ||
         !suite.value("needs_ctest").empty();
}

/// Whether it came to no exit of its own: a signal, a limit, or no start at all.
bool broke_down(const Outcome& outcome) {
  const auto is_breakdown = [](const Failure& failure) {
    if (failure.kind == FailureKind::crash) return failure.message.starts_with("crashed");
    return failure.kind == FailureKind::timeout || failure.kind == FailureKind::memory ||
           failure.kind == FailureKind::error;
  };
  return std::ranges::any_of(outcome.failures, is_breakdown) ||
         std::ranges::any_of(outcome.children, broke_down);
}

/// Nothing in a fork that is to be a test.
std::optional<Outcome> run_with_rows(const Suite& suite, const Assignment& assignment,
                                     bool may_fork) {
  // A pattern may match anywhere in the output, so then none of it can be left out.
  Supervisor supervisor(is_searched(suite) ? Relay::everything : Relay::kept, may_fork);
  std::optional<RunResult> result = supervisor.run(suite, assignment);
  if (!result) return std::nullopt;
  if (result->rows.empty()) return std::move(result->outcome);

  // A warm parent is the executable started again, which pays off only for many rows.
  constexpr std::size_t few_rows = 32;
  Assignment table = assignment;
  if (result->stock_main && !suite.fresh_start && !os::under_valgrind() &&
      result->rows.size() > few_rows) {
    table.request.warm_point = WarmPoint::before_tests;
  }
  std::vector<Outcome> rows;
  TextBudget budget;
  for (std::size_t i = 0; i < result->rows.size(); ++i) {
    if (supervisor.was_interrupted()) break;
    Assignment row = row_assignment(table, *result, i);
    if (row.request.warm_point != WarmPoint::after_table) row.request.warm_point = WarmPoint::none;
    std::optional<RunResult> done = supervisor.run(suite, row);
    if (!done) return std::nullopt;
    budget.fit(rows.emplace_back(std::move(done->outcome)));
  }
  Outcome outcome = with_rows(std::move(result->outcome), std::move(rows), result->rows.size());
  save_outcome(outcome, suite, assignment);
  return outcome;
}

}  // namespace

std::string describe_details(const Outcome& outcome) {
  std::string text;
  for (const Outcome& child : outcome.children) {
    text += verdict_line(child, true) + describe_details(child);
  }
  for (const Failure& failure : outcome.failures) text += describe(failure);
  for (const std::string& note : outcome.notes) text += indent("note: " + note, "  ");
  if (outcome.property) text += indent(describe_property(*outcome.property), "  ");
  for (const std::string& stray : outcome.strays) {
    text += "  ended a process that the test left running: " + stray + "\n";
  }
  return text;
}

std::string requested_outcome_file() {
  const std::string file = os::get_variable("ASSAY_OUTCOME_FILE").value_or("");
  if (file.empty() || file == os::get_variable(own_outcome_variable)) return {};
  return file == "-" ? file : os::absolute_path(file, os::current_folder());
}

void supervise_for_ctest(const std::string& suite_file, Assignment assignment, bool may_fork,
                         const std::string& copies_folder) {
  const bool is_copy = !copies_folder.empty();
  Outcome outcome{.name = assignment.place.name};
  const std::string requested =
      is_copy ? outcome_file_of_copy(copies_folder) : requested_outcome_file();
  bool is_overruled = false;
  bool adds_no_words = false;
  try {
    const Suite suite = load_suite(suite_file);
    const bool is_program = suite.source != Suite::Source::gtest;
    is_overruled = may_be_overruled(suite) && !is_copy;
    adds_no_words = is_copy || (is_searched(suite) && is_program);
    assignment.request.outcome_file = requested;
    assignment.rerun = {"ctest", "--test-dir", suite.build_dir, "--output-on-failure"};
    if (!suite.value("multi_config").empty()) {
      assignment.rerun.insert(assignment.rerun.end(), {"-C", suite.value("configuration")});
    }
    try {
      const auto seed = given_seed(suite.variable("ASSAY_SEED"));
      assignment.request.seed = seed ? *seed : pick_seed();
      auto result = is_program || assignment.command.empty()
                        ? run_with_rows(suite, assignment, may_fork)
                        : run_launcher(suite, assignment);
      if (!result) return;
      outcome = std::move(*result);
    } catch (const Error& failed) {
      outcome = blank_outcome(suite, assignment);
      fail_outcome(outcome, failed.what());
      save_outcome(outcome, suite, assignment);
    }
  } catch (const Error& failed) {
    fail_outcome(outcome, failed.what());
  }
  // CTest fails a test that a signal ends, whatever its properties and its output.
  const bool must_fail = is_overruled && broke_down(outcome);
  std::string text = adds_no_words && !must_fail ? "" : closing_lines(outcome);
  if (outcome.status == Status::skipped && !is_copy) text += fmt::format("{}\n", skip_marker);
  if (requested == "-") text += fmt::format("{}\n{}\n", outcome_marker, to_json(outcome));
  os::write_all(os::standard_output, text);
  if (must_fail) os::send_signal(os::process_id(), SIGKILL);
  const int status = outcome.status == Status::failed ? EXIT_FAILURE : EXIT_SUCCESS;
  os::leave_valgrind_with(status);
  os::exit_now(status);
}

}  // namespace assay::detail
