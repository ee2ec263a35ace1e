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
#include "ctest_rules.hpp"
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

/// CTest has changed this process's variables already, and some changes are not the same twice.
void leave_environment_to_ctest(Suite& suite) {
  if (!os::get_variable(environment_mark)) return;
  os::unset_variable(environment_mark);
  suite.environment.clear();
  std::erase_if(suite.properties,
                [](const Record& property) { return property.key == "ENVIRONMENT_MODIFICATION"; });
}

/// The process outside a launcher sees the output and the outcomes of all its copies.
void leave_verdict_to_the_joiner(Suite& suite) {
  std::erase_if(suite.properties, [](const Record& property) {
    return property.key == "WILL_FAIL" || property.key.ends_with("_REGULAR_EXPRESSION");
  });
}

/// A plain add_test shares its properties with any test of the same name.
bool may_have_namesakes(const std::string& state_dir) {
  const auto project = read_whole_records(state_dir + "/project");
  return project && !value_of(*project, "has_foreign_tests").empty();
}

/// Nothing in a fork that is to be a test.
std::optional<RunResult> run_with_rows(const Suite& suite, const Assignment& assignment,
                                       Relay relay, bool may_fork, std::string& closing) {
  Supervisor supervisor(relay, may_fork);
  std::optional<RunResult> result =
      run_with_properties(supervisor, suite, assignment, {}, &closing);
  if (!result || result->rows.empty()) return result;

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
    std::optional<RunResult> done = run_with_properties(supervisor, suite, row);
    if (!done) return std::nullopt;
    result->seen.add(done->seen);
    budget.fit(rows.emplace_back(std::move(done->outcome)));
  }
  result->outcome = with_rows(std::move(result->outcome), std::move(rows), result->rows.size());
  finish_table(*result, suite, assignment, &closing);
  return result;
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

std::string closing_lines(const Outcome& outcome) {
  std::string text = describe_details(outcome);
  if (!outcome.seed.empty() && outcome.status == Status::failed)
    text += "seed: " + outcome.seed + "\n";
  if (!outcome.rerun.empty()) text += "rerun: " + outcome.rerun + "\n";
  text += verdict_line(outcome, false);
  if (outcome.status == Status::passed) text += "[  PASSED  ] 1 test.\n";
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
  RunResult result{{.name = assignment.place.name}};
  Outcome& outcome = result.outcome;
  const std::string requested =
      is_copy ? outcome_file_of_copy(copies_folder) : requested_outcome_file();
  bool has_rules = false;
  std::string state_dir;
  std::string closing;
  try {
    Suite suite = load_suite(suite_file);
    const bool has_launcher = suite.source == Suite::Source::gtest && !assignment.command.empty();
    // A pattern may match anywhere in the output, so then none of it can be left out.
    const Relay relay = is_searched(suite) ? Relay::everything : Relay::kept;
    if (!has_launcher) leave_environment_to_ctest(suite);
    if (is_copy) leave_verdict_to_the_joiner(suite);
    has_rules = has_verdict_properties(suite);
    state_dir = suite.state_dir;
    assignment.request.outcome_file = requested;
    assignment.rerun = {"ctest", "--test-dir", suite.build_dir, "--output-on-failure"};
    if (!suite.value("multi_config").empty()) {
      assignment.rerun.insert(assignment.rerun.end(), {"-C", suite.value("configuration")});
    }
    try {
      const auto seed = given_seed(suite.variable("ASSAY_SEED"));
      assignment.request.seed = seed ? *seed : pick_seed();
      auto ran = has_launcher ? run_launcher(suite, assignment, closing)
                              : run_with_rows(suite, assignment, relay, may_fork, closing);
      if (!ran) return;
      result = std::move(*ran);
    } catch (const Error& failed) {
      outcome = blank_outcome(suite, assignment);
      fail_outcome(outcome, failed.what());
      save_outcome(outcome, suite, assignment);
    }
  } catch (const Error& failed) {
    fail_outcome(outcome, failed.what());
  }
  // CTest fails a test that a signal ends, whatever its properties and its output.
  // Else it comes to the same verdict, from the same status and the same words.
  const bool must_fail =
      !is_copy && (has_rules ? outcome.status == Status::failed && !result.seen.has_decided
                             : has_breakdown(outcome) && may_have_namesakes(state_dir));
  std::string text = is_copy ? "" : has_rules && !must_fail ? closing : closing_lines(outcome);
  if (outcome.status == Status::skipped && !is_copy) text += fmt::format("{}\n", skip_marker);
  if (requested == "-") text += fmt::format("{}\n{}\n", outcome_marker, to_json(outcome));
  os::write_all(os::standard_output, text);
  if (must_fail) os::send_signal(os::process_id(), os::kill_signal);
  const int status = result.seen.has_decided && !is_copy ? result.seen.exit_code
                     : outcome.status == Status::failed  ? EXIT_FAILURE
                                                         : EXIT_SUCCESS;
  os::leave_valgrind_with(status);
  os::exit_now(status);
}

}  // namespace assay::detail
