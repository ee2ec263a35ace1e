#include "results.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "../report/readable.hpp"
#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// Keeps quiet about the failures that the command is there to deal with.
class ProgressButForSnapshots : public RunObserver {
 public:
  void run_started(std::size_t tests, int jobs) override { shown_->run_started(tests, jobs); }
  void job_started(int job, const std::string& name) override { shown_->job_started(job, name); }
  void job_finished(int job) override { shown_->job_finished(job); }
  void test_finished(const Outcome& outcome) override {
    if (!failed_only_in_snapshots(outcome)) shown_->test_finished(outcome);
  }
  void notice(const std::string& text) override { shown_->notice(text); }
  void tick() override { shown_->tick(); }
  void run_finished() override { shown_->run_finished(); }

 private:
  std::unique_ptr<RunObserver> shown_ = make_progress({}, false);
};

bool has_files_to_offer(const Outcome& test) {
  bool found = false;
  for_each_part(test, [&](const Outcome& part) {
    found =
        found || !part.snapshots.empty() || (part.property && !part.property->regressions.empty());
  });
  return found;
}

bool is_report_file(const std::string& word) {
  if (word.ends_with(".json")) return true;
  if (!os::is_regular_file(word)) return os::exists(word) && !os::is_folder(word);
  const std::string text = os::read_file(word);
  const std::string_view start = trim(without_byte_order_mark(text));
  return start.empty() || start.starts_with('{');
}

}  // namespace

void Results::run(const std::vector<SelectedTest>& tests, const RunOptions& options,
                  const std::string& levels, bool selected) {
  ProgressButForSnapshots progress;
  add(run_tests(project_, tests, options, levels, progress), tests, selected);
}

void Results::recall(const std::vector<SelectedTest>& tests, bool selected) {
  add(last_outcomes(project_, tests), tests, selected);
}

void Results::load(const std::string& report_file, const Filters& filters) {
  std::set<std::pair<std::string_view, std::string_view>> chosen;
  if (!filters.selects_all()) {
    for (const auto& [suite, test] : select_some_tests(project_, filters)) {
      chosen.emplace(suite->suite.id, test->name);
    }
  }
  std::map<std::string_view, const Suite*> suites;
  for (const ListedSuite& listed : project_.suites) suites[listed.suite.id] = &listed.suite;
  for (const Outcome& test : reports_.emplace_back(read_report(report_file)).tests) {
    if (const auto suite = suites.find(test.suite); suite != suites.end()) {
      const bool selected = filters.selects_all() || chosen.contains({test.suite, test.name});
      tests_.push_back({.outcome = &test, .suite = suite->second, .selected = selected});
    } else if (has_files_to_offer(test)) {
      throw error("{} has the test {} of {}, which {} does not declare; use the report's project",
                  report_file, visible_line(test.name), visible_line(test.module),
                  project_.build_dir);
    }
  }
}

void Results::add(RunReport report, const std::vector<SelectedTest>& tests, bool selected) {
  const RunReport& kept = reports_.emplace_back(std::move(report));
  interrupted_ = interrupted_ || kept.interrupted;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    tests_.push_back(
        {&kept.tests.at(i), &tests[i].suite->suite, name_for_files(*tests[i].test), selected});
  }
}

std::string_view name_for_files(const TestCase& test) {
  // A Trial goes by its own name. One that is in no suite is given this one for GoogleTest's sake.
  constexpr std::string_view stand_in = "Trial.";
  const std::string_view name = test.own_name;
  const bool is_lone_trial =
      name.starts_with(stand_in) && test.name.find(name) == std::string::npos;
  return is_lone_trial ? name.substr(stand_in.size()) : name;
}

std::vector<SelectedTest> other_tests(const Project& project,
                                      const std::vector<SelectedTest>& tests) {
  std::set<const TestCase*> taken;
  for (const SelectedTest& selected : tests) taken.insert(selected.test);
  std::vector<SelectedTest> others;
  for (const ListedSuite& suite : project.suites) {
    for (const TestCase& test : suite.tests) {
      if (!taken.contains(&test)) others.push_back({&suite, &test});
    }
  }
  return others;
}

void add_report_options(std::vector<Option>& options, std::string& report_file) {
  options.push_back(
      {"--from", "FILE", "Work from this saved --json report, and run no test", &report_file});
}

void take_report_word(Filters& filters, std::string& report_file) {
  const auto word = std::ranges::find_if(filters.words, is_report_file);
  if (word == filters.words.end()) return;
  if (!report_file.empty() || std::ranges::count_if(filters.words, is_report_file) > 1)
    throw Error("give one report; `assay merge --json` joins several");
  report_file = *word;
  filters.words.erase(word);
}

void show_written(const Console& console, const Change& change) {
  const std::string_view verb = change.kind == Change::Kind::regression ? "saved  "
                                : change.previous                       ? "updated"
                                                                        : "created";
  console.write(fmt::format("{} {}\n", console.palette().paint(Ink::green, verb),
                            visible_line(change.place())));
}

void show_refusals(const Console& console, const std::vector<std::string>& refusals) {
  for (const std::string& refusal : refusals) console.write(visible_line(refusal) + '\n');
}

}  // namespace assay::detail
