#include "discovery.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "../jobs/pool.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "kept_listing.hpp"

namespace assay::detail {
namespace {

/// The line that declares a program test, or 1 where its name is computed. CMake does not tell a
/// function where it was called.
int line_of_declaration(const Suite& suite) {
  constexpr std::string_view call = "assay_add_program_test(";
  constexpr std::string_view gap = " \t\r\n\"";
  const std::string text = os::read_file_if_present(suite.value("test_file")).value_or("");
  for (std::size_t at = text.find(call); at != std::string::npos; at = text.find(call, at + 1)) {
    const std::size_t name = std::min(text.find_first_not_of(gap, at + call.size()), text.size());
    if (text.compare(name, text.find_first_of(gap, name) - name, suite.target) == 0) {
      return 1 + static_cast<int>(std::ranges::count(std::string_view(text).substr(0, at), '\n'));
    }
  }
  return 1;
}

/// Files, and the folders whose names were read.
std::vector<std::string> paths_in(const InputSet& inputs) {
  std::vector<std::string> paths = inputs.names(InputKind::entry);
  std::erase_if(paths, os::is_folder);
  std::ranges::move(inputs.names(InputKind::names), std::back_inserter(paths));
  return paths;
}

void take_listing(ListedSuite& listed, KeptListing kept) {
  listed.key += fmt::format(" {:x}", kept.hash);
  if (kept.inputs.is_complete)
    listed.inputs_key =
        fmt::format("{} {}", kept.inputs.files.hash(), kept.inputs.variables.hash());
  listed.stock_main = kept.stock_main;
  listed.tests.reserve(kept.tests.size());
  std::string file;
  for (ListedTest& test : kept.tests) {
    if (!test.file.empty()) file = std::move(test.file);
    TestCase& added = listed.tests.emplace_back();
    added.name = test.shown_name.empty() ? test.name : std::move(test.shown_name);
    added.own_name = std::move(test.name);
    added.file = file;
    added.line = test.line;
    added.disabled = test.disabled;
    added.is_property = test.is_property;
    if (listed.suite.source == Suite::Source::benchmark)
      added.command = {os::own_executable(), "iterate", listed.suite.file, added.own_name};
  }
}

[[noreturn]] void refuse_listing(const Suite& suite, std::string_view why) {
  throw BuildFailed(error("cannot list the tests of {} ({}):\n{}", suite.target, suite.executable,
                          indent(why, "  ")));
}

struct Question {
  ListedSuite* listed = nullptr;
  std::string key;
  std::vector<std::string> launcher;
};

class Questioner {
 public:
  Questioner(KeptListings& kept, bool watches) : kept_(kept), watches_(watches) {}

  /// Gives those that may have failed only because they were watched.
  std::deque<Question> ask(std::deque<Question> questions) {
    waiting_ = std::move(questions);
    std::vector<std::string> options = {"--list"};
    if (watches_) options.emplace_back("--watch");
    JobPool pool(std::min(waiting_.size(), static_cast<std::size_t>(os::processor_count())),
                 std::nullopt, std::move(options));
    std::vector<Question> asked(pool.size());
    while (!waiting_.empty() || pool.any_busy()) {
      for (std::size_t job = 0; job < pool.size() && !waiting_.empty(); ++job) {
        if (pool.is_busy(job)) continue;
        asked[job] = std::move(waiting_.front());
        waiting_.pop_front();
        const Suite& suite = asked[job].listed->suite;
        const double seconds = parse_real(suite.value("discovery_timeout")).value_or(60);
        pool.assign(job, suite,
                    {{.request = {.outcome_file = "-"},
                      .wrapper = asked[job].launcher,
                      .limit_ms = static_cast<std::int64_t>(seconds * 1000)}});
      }
      for (JobPool::News& news : pool.wait(std::chrono::seconds(1))) {
        RunResult& result = news.results.at(0);
        if (result.outcome.status == Status::failed || !result.listing) {
          take_failure(std::move(asked[news.job]), result.outcome);
        } else {
          take_answer(std::move(asked[news.job]), result, news.inputs.value_or(AnswerInputs()));
        }
      }
      if (pool.interrupted()) throw BuildFailed(Error("interrupted"));
    }
    return std::move(failed_);
  }

 private:
  void take_failure(Question question, const Outcome& outcome) {
    // A launcher may close the descriptor that the answer comes by.
    if (!std::exchange(question.launcher, {}).empty())
      return waiting_.push_back(std::move(question));
    if (watches_ && std::ranges::count(outcome.failures, FailureKind::timeout, &Failure::kind) == 0)
      return failed_.push_back(std::move(question));
    std::string why;
    for (const Failure& failure : outcome.failures) why += describe(failure);
    if (const Suite& suite = question.listed->suite;
        suite.is_cross_built && suite.command_with({}).size() == 1 && !os::is_windows)
      why +=
          "It is cross-compiled, so CMAKE_CROSSCOMPILING_EMULATOR must name a program that runs "
          "it.\n";
    refuse_listing(question.listed->suite,
                   (why.empty() ? "it ended before its main ran\n" : why) + outcome.output);
  }

  void take_answer(Question question, RunResult& result, AnswerInputs inputs) {
    const Suite& suite = question.listed->suite;
    Listing& listing = *result.listing;
    if (listing.tests.empty() && suite.source == Suite::Source::gtest &&
        suite.values("discovery_arg").empty()) {
      if (listing.registered > 0)
        refuse_listing(suite, "its main does not call RUN_ALL_TESTS, or filters all out");
      if (!suite.value("must_have_tests").empty())
        refuse_listing(suite, "its sources define no test");
    }
    // Tests of one name run together, since nothing can tell them apart.
    std::unordered_set<std::string> names;
    std::erase_if(listing.tests,
                  [&](const ListedTest& test) { return !names.insert(test.name).second; });
    for (ListedTest& test : listing.tests) test.file = suite.locate(test.file);
    const std::uint64_t hash = quick_hash(to_binary(listing.tests));
    inputs.is_complete = inputs.is_complete && InputStates().are_untouched(inputs.files);
    KeptListing kept{.key = question.key,
                     .inputs = std::move(inputs),
                     .tests = std::move(listing.tests),
                     .stock_main = result.stock_main,
                     .hash = hash};
    kept_.keep(suite, kept);
    take_listing(*question.listed, std::move(kept));
  }

  KeptListings& kept_;
  bool watches_;
  std::deque<Question> waiting_;
  std::deque<Question> failed_;
};

void add_declared_tests(ListedSuite& listed) {
  const Suite& suite = listed.suite;
  if (suite.source == Suite::Source::command) {
    listed.tests.push_back({.name = suite.target,
                            .own_name = suite.target,
                            .file = suite.value("test_file"),
                            .line = line_of_declaration(suite),
                            .command = suite.command});
  }
  for (const std::string& path : suite.values("transcript")) {
    const std::string base =
        path.starts_with(suite.source_dir + "/") ? suite.source_dir : os::parent_path(path);
    const std::string name = path.substr(base.size() + 1);
    listed.tests.push_back(
        {.name = name,
         .own_name = name,
         .file = path,
         .line = 1,
         .command = {os::own_executable(), "transcript", suite.file, path, name}});
  }
}

/// It may be a plain program, or the linker may have dropped a library of tests.
void warn_if_empty(const ListedSuite& listed) {
  const Suite& suite = listed.suite;
  if (!listed.tests.empty() || suite.source != Suite::Source::gtest) return;
  if (!suite.values("discovery_arg").empty()) return;
  os::write_all(os::standard_errors,
                fmt::format("assay: {} has no GoogleTest test; to run it as a program, use "
                            "assay_add_program_test\n",
                            suite.target));
}

}  // namespace

void discover_tests(Project& project, const ProjectOptions& options) {
  KeptListings kept_listings(options.purpose);
  std::deque<Question> questions;
  for (ListedSuite& listed : project.suites) {
    const Suite& suite = listed.suite;
    const std::string key = KeptListings::key_of(suite);
    listed.key = key.substr(0, key.find('\n'));
    if (suite.executable.empty()) {
      listed.inputs_key = "declared";
      add_declared_tests(listed);
    } else if (auto kept = kept_listings.find(suite, key)) {
      if (options.purpose == Purpose::report)
        listed.read_when_listed = paths_in(kept->inputs.files);
      take_listing(listed, std::move(*kept));
    } else if (!os::exists(suite.executable)) {
      if (!options.allow_unbuilt && !options.is_unwanted(suite))
        refuse_listing(suite, "it is not built, and building was turned off");
      const std::string name = suite.target + "_NOT_BUILT";
      listed.tests.push_back({.name = name, .own_name = name, .command = {suite.executable}});
    } else {
      questions.push_back({&listed, key, suite.values("launcher")});
    }
  }
  // A watched program cannot gain privileges, which it may need.
  for (const bool watches : {true, false}) {
    if (!questions.empty() && (!watches || project.may_be_watched()))
      questions = Questioner(kept_listings, watches).ask(std::move(questions));
  }
  if (!options.allow_unbuilt) std::ranges::for_each(project.suites, warn_if_empty);
}

}  // namespace assay::detail
