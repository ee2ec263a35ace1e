#include "discovery.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "../benchmark/listing.hpp"
#include "../jobs/pool.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"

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

/// An executable's answer, as it is kept in the build folder.
struct KeptListing {
  std::string key = {};
  /// A test's `file` is empty where it is that of the test before.
  std::vector<ListedTest> tests = {};
  bool stock_main = false;
};

void fields(Archive& archive, KeptListing& kept) {
  archive.field("key", kept.key);
  archive.field("tests", kept.tests);
  archive.field("stock_main", kept.stock_main);
}

std::string kept_listing_file(const Suite& suite) { return suite.state_dir + "/lists/" + suite.id; }

std::optional<KeptListing> read_kept_listing(const ListedSuite& listed) {
  try {
    const auto bytes = os::read_file_if_present(kept_listing_file(listed.suite));
    auto kept = bytes ? from_binary<KeptListing>(*bytes) : KeptListing();
    if (kept.key == listed.key) return kept;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the executable is asked again
  }
  return std::nullopt;
}

void take_listing(ListedSuite& listed, KeptListing kept) {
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
    if (listed.suite.source == Suite::Source::benchmark)
      added.command = {os::own_executable(), "iterate", listed.suite.file, added.own_name};
  }
}

void keep_listing(ListedSuite& listed, KeptListing kept) {
  kept.key = listed.key;
  // Tests of one name run together, since nothing can tell them apart.
  std::unordered_set<std::string> names;
  std::erase_if(kept.tests,
                [&](const ListedTest& test) { return !names.insert(test.name).second; });
  for (ListedTest& test : kept.tests) test.file = listed.suite.locate(test.file);
  os::publish_file(kept_listing_file(listed.suite), to_binary(kept));
  take_listing(listed, std::move(kept));
}

[[noreturn]] void refuse_listing(const Suite& suite, std::string_view why) {
  throw BuildFailed(error("cannot list the tests of {} ({}):\n{}", suite.target, suite.executable,
                          indent(why, "  ")));
}

KeptListing ask_benchmarks(const Suite& suite) {
  const os::Spawn how{.arguments = {suite.executable, "--benchmark_list_tests=true"},
                      .environment = suite_environment(suite),
                      .folder = suite.working_directory,
                      .errors = os::Spawn::null};
  const os::Captured answer = os::run_capturing(how);
  if (!answer.status.succeeded())
    refuse_listing(suite, "it ended with " + answer.status.describe());
  KeptListing kept;
  for (std::string& name : benchmark_names(answer.output, how))
    kept.tests.push_back({std::move(name)});
  return kept;
}

struct Question {
  ListedSuite* listed = nullptr;
  std::vector<std::string> launcher;
  /// Another process can make a file come and go, so a sign of that must be seen twice.
};

/// False when the question must be asked again.
bool take_answer(Question& question, RunResult result) {
  const Suite& suite = question.listed->suite;
  if (result.outcome.status == Status::failed || !result.listing) {
    // A launcher may close the descriptor that the answer comes by.
    if (!std::exchange(question.launcher, {}).empty()) return false;
    std::string why;
    for (const Failure& failure : result.outcome.failures) why += describe(failure);
    refuse_listing(suite,
                   (why.empty() ? "it ended before its main ran\n" : why) + result.outcome.output);
  }
  Listing& listing = *result.listing;
  if (listing.tests.empty() && suite.values("discovery_arg").empty()) {
    if (listing.registered > 0)
      refuse_listing(suite, "its main does not call RUN_ALL_TESTS, or filters all out");
    if (!suite.value("must_have_tests").empty())
      refuse_listing(suite, "its sources define no test");
  }
  keep_listing(*question.listed,
               {.tests = std::move(listing.tests), .stock_main = result.stock_main});
  return true;
}

void ask_executables(std::deque<Question> questions) {
  JobPool pool(std::min(questions.size(), static_cast<std::size_t>(os::processor_count())),
               std::nullopt);
  std::vector<Question> asked(pool.size());
  while (!questions.empty() || pool.any_busy()) {
    for (std::size_t job = 0; job < pool.size() && !questions.empty(); ++job) {
      if (pool.is_busy(job)) continue;
      asked[job] = std::move(questions.front());
      questions.pop_front();
      const Suite& suite = asked[job].listed->suite;
      const double seconds = parse_real(suite.value("discovery_timeout")).value_or(60);
      pool.assign(job, suite,
                  {{.request = {.outcome_file = "-"},
                    .wrapper = asked[job].launcher,
                    .limit_ms = static_cast<std::int64_t>(seconds * 1000)}});
    }
    for (auto& [job, results, returned] : pool.wait(std::chrono::seconds(1))) {
      if (!take_answer(asked[job], std::move(results.at(0))))
        questions.push_back(std::move(asked[job]));
    }
    if (pool.interrupted()) throw BuildFailed(Error("interrupted"));
  }
}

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

std::string stamp_text(const std::string& path) {
  const os::FileStamp stamp = os::stamp_of(path).value_or(os::FileStamp());
  return fmt::format("{} {} ", stamp.modified_ns, stamp.size);
}

std::string listing_key(const Suite& suite) {
  static const std::string own = stamp_text(os::own_executable());
  std::string key = own + stamp_text(suite.file) + stamp_text(suite.executable);
  for (const std::string& path : suite.data) key += stamp_text(path);
  return key;
}

}  // namespace

void discover_tests(Project& project, const ProjectOptions& options) {
  std::deque<Question> questions;
  for (ListedSuite& listed : project.suites) {
    const Suite& suite = listed.suite;
    listed.key = listing_key(suite);
    if (suite.executable.empty()) {
      add_declared_tests(listed);
    } else if (auto kept = read_kept_listing(listed)) {
      take_listing(listed, std::move(*kept));
    } else if (!os::exists(suite.executable)) {
      if (!options.allow_unbuilt && !options.is_unwanted(suite))
        refuse_listing(suite, "it is not built, and building was turned off");
      const std::string name = suite.target + "_NOT_BUILT";
      listed.tests.push_back({.name = name, .own_name = name, .command = {suite.executable}});
    } else if (suite.source == Suite::Source::benchmark) {
      keep_listing(listed, ask_benchmarks(suite));
    } else {
      questions.push_back({&listed, suite.values("launcher")});
    }
  }
  if (!questions.empty()) ask_executables(std::move(questions));
  if (!options.allow_unbuilt) std::ranges::for_each(project.suites, warn_if_empty);
}

}  // namespace assay::detail
