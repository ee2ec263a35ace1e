// assay review: shows each difference of the last run, and writes those that the user accepts.
#include <algorithm>
#include <iostream>
#include <memory>
#include <set>

#include "../report/readable.hpp"
#include "../snapshots/results.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"
#include "assay/system/terminal.hpp"

namespace assay::detail {
namespace {

struct ReviewOptions {
  ProjectOptions project;
  Filters filters;
  std::string report_file;
};

/// The changes that were rejected. A rejection holds until the test runs again.
class Rejections {
 public:
  explicit Rejections(const Project& project)
      : file_(update_state_dir(project.state_dir) + "/rejected") {
    const std::string text = os::read_file_if_present(file_).value_or("");
    for (const std::string_view key : lines(text)) keys_.emplace(key);
  }

  bool has(const Change& change) const { return keys_.contains(key_of(change)); }

  void add(const Change& change) {
    keys_.insert(key_of(change));
    os::publish_file(file_, join({keys_.begin(), keys_.end()}, "\n"));
  }

 private:
  static std::string key_of(const Change& change) {
    return hash_text(fmt::format("{} {} {:.3f} {}", change.path, change.call, change.run_started_ms,
                                 stable_hash(change.value)));
  }

  std::string file_;
  std::set<std::string> keys_;
};

enum class Answer { accept, reject, skip, quit };

/// One key on a terminal, else one line. Nothing for what is no answer.
std::optional<Answer> read_answer() {
  std::string typed = "q";
  if (os::is_terminal(0)) {
    typed = os::read_key().value_or('q');
  } else if (std::string line; std::getline(std::cin, line)) {
    typed = trim(line);
  }
  if (typed == "a" || typed == "accept") return Answer::accept;
  if (typed == "r" || typed == "reject") return Answer::reject;
  if (typed == "s" || typed == "skip") return Answer::skip;
  if (typed == "q" || typed == "quit") return Answer::quit;
  return std::nullopt;
}

Answer ask_about(const Console& console, const Change& change, std::string_view progress) {
  const Palette& palette = console.palette();
  const Mismatch mismatch = describe_mismatch(change.previous, change.value);
  std::string text = fmt::format(
      "\n{} {}{} {}\n", progress, palette.paint(Ink::bold, visible_line(change.place())),
      change.previous ? "" : " (new)",
      palette.paint(Ink::dim, "from " + visible_line(change.test->name)));
  if (!mismatch.only.empty()) text += fmt::format("It differs {}.\n", mismatch.only);
  text += palette.coloured() ? colour_diff(mismatch.diff) : mismatch.diff;
  console.write(text + "[a]ccept, [r]eject, [s]kip or [q]uit? ");
  std::optional<Answer> answer;
  while (!answer) answer = read_answer();
  console.write("\n");
  return *answer;
}

/// Says which tests have nothing to review although they might. False when none has an outcome.
bool explain_absentees(const Console& console, const Results& results) {
  std::size_t stale = 0;
  std::size_t current = 0;
  for (const TestResult& test : results.tests()) {
    const Outcome& outcome = *test.outcome;
    if (!test.selected || outcome.status == Status::disabled) continue;
    ++(outcome.status == Status::stale ? stale : current);
    bool has_differences = false;
    for_each_part(outcome, [&](const Outcome& part) {
      has_differences |=
          std::ranges::count(part.failures, FailureKind::snapshot, &Failure::kind) > 0;
    });
    if (has_differences && !failed_only_in_snapshots(outcome)) {
      console.write(fmt::format("{} failed for another reason, so its snapshots are left out\n",
                                visible_line(outcome.name)));
    }
  }
  if (stale > 0) {
    console.write(fmt::format(
        "{} did not run since the last build, or the source was edited; run them to review them\n",
        counted(stale, "test")));
  }
  return current > 0 || stale == 0;
}

ExitCode review_snapshots(ReviewOptions options) {
  take_report_word(options.filters, options.report_file);
  // A build would make the outcomes stale.
  options.project.no_build = options.project.allow_unbuilt = true;
  const Project project = open_project(options.project);
  Results results(project);
  if (options.report_file.empty()) {
    const std::vector<SelectedTest> tests = select_some_tests(project, options.filters);
    results.recall(tests, true);
    results.recall(other_tests(project, tests), false);
  } else {
    results.load(options.report_file, options.filters);
  }

  const Console console(false);
  const bool has_outcomes = explain_absentees(console, results);
  UpdatePlan plan = plan_update(results.tests());
  show_refusals(console, plan.refusals);
  Rejections rejections(project);
  std::erase_if(plan.changes, [&](const Change& change) { return rejections.has(change); });

  const std::size_t total = plan.changes.size();
  std::size_t accepted = 0;
  std::size_t rejected = 0;
  std::size_t unwritten = 0;
  for (std::size_t i = 0; i < total; ++i) {
    const Change& change = plan.changes[i];
    const Answer answer = ask_about(console, change, fmt::format("[{}/{}]", i + 1, total));
    if (answer == Answer::quit) break;
    if (answer == Answer::reject) {
      rejections.add(change);
      ++rejected;
    } else if (answer == Answer::accept) {
      const std::vector<std::string> refusals = apply_changes({change}).refusals;
      refusals.empty() ? show_written(console, change) : show_refusals(console, refusals);
      ++(refusals.empty() ? accepted : unwritten);
    }
  }

  const std::size_t refused = plan.refusals.size() + unwritten;
  std::string summary = total == 0 ? "Nothing to review"
                                   : fmt::format("{} accepted, {} rejected, {} skipped", accepted,
                                                 rejected, total - accepted - rejected - unwritten);
  if (refused > 0) summary += fmt::format(", {} refused", refused);
  console.write(summary + '\n');
  return refused == 0 && has_outcomes ? ExitCode::success : ExitCode::failure;
}

}  // namespace

Subcommand review_command() {
  const auto options = std::make_shared<ReviewOptions>();
  Subcommand command = {
      .name = "review",
      .summary = "Accept, reject or skip each snapshot that differed in the last run",
      .options = {},
      .examples = {"assay review -B build", "assay review -B build merged.json"},
      .run = [options] { return review_snapshots(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_report_options(command.options, options->report_file);
  return command;
}

}  // namespace assay::detail
