#include "outdated_passes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../run/stored_outcomes.hpp"
#include "../scale/inputs.hpp"
#include "../snapshots/results.hpp"
#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "contents.hpp"

namespace assay::detail {
namespace {

/// The files and folders of a suite, or of a test that has none.
struct KnownFiles {
  std::vector<std::string> inputs;
  /// From its commands, its variables and its working folder: it may write these as well as read.
  std::vector<std::string> given;
};

bool is_among_sources(const std::string& path, const Project& project) {
  return is_within(path, project.source_dir) &&
         !is_in_build(path, project.source_dir, project.build_dir);
}

/// Less the libraries that its programs load.
KnownFiles known_files_of(const Suite& suite, const SuiteInputs& inputs, const Project& project) {
  KnownFiles files{inputs.programs, {}};
  files.inputs.insert(files.inputs.end(), suite.data.begin(), suite.data.end());
  std::ranges::copy_if(inputs.mentioned, std::back_inserter(files.given), [](const auto& path) {
    return !is_within(path, "/proc") && !is_within(path, "/sys");
  });
  if (is_among_sources(suite.working_directory, project))
    files.given.push_back(suite.working_directory);
  // Reports and logs are written there, this very one too.
  std::erase(files.given, project.source_dir);
  return files;
}

class InputChanges {
 public:
  explicit InputChanges(const Project& project) : project_(project) {}

  /// The path of one that has changed since `outcome`, or empty.
  std::string find(const SelectedTest& test, const Outcome& outcome) {
    const SuiteWrites& writes = writes_of(test);
    const auto any = [](const FileWrite&) { return true; };
    std::string path = first_change(writes.of_inputs, outcome, any);
    if (path.empty()) path = first_change(own_writes(test, outcome), outcome, any);
    for (const std::string& given : writes.given) {
      if (!path.empty()) break;
      path = first_change(writes_in(given), outcome,
                          [&](const FileWrite& write) { return !was_written_by_a_test(write); });
    }
    return path;
  }

 private:
  /// The latest first.
  using Writes = std::vector<FileWrite>;

  struct SuiteWrites {
    Writes of_inputs;
    std::vector<std::string> given;
  };

  template <class Counts>
  static std::string first_change(const Writes& writes, const Outcome& outcome, Counts counts) {
    for (const FileWrite& write : writes) {
      if (write.ms <= outcome.started_ms) break;
      if (counts(write) && Contents::of_this_thread().has_changed_since(write, outcome.started_ms))
        return write.path;
    }
    return {};
  }

  FileWrite last_write(const std::string& path) const {
    Contents& contents = Contents::of_this_thread();
    if (!is_among_sources(path, project_)) return contents.last_write(path, modified_ms(path));
    // A source may be replaced by an older one, and one that is gone shows in its folder's time.
    for (std::string at = path;; at = os::parent_path(at)) {
      if (const auto ns = os::status_changed_ns(at))
        return contents.last_write(path, static_cast<double>(*ns) / 1e6);
    }
  }

  void add_writes(const std::string& path, std::set<std::string>& entered, Writes& writes) const {
    writes.push_back(last_write(path));
    // A symlink may lead back up.
    if (!os::is_folder(path) || !entered.insert(os::real_path(path)).second) return;
    for (const std::string& name : os::list_folder(path)) {
      const std::string entry = fmt::format("{}/{}", path, name);
      if (!is_build_or_git_folder(entry)) add_writes(entry, entered, writes);
    }
  }

  /// Of `path` and all below it.
  const Writes& writes_in(const std::string& path) {
    const auto [place, is_new] = trees_.try_emplace(path);
    if (is_new) {
      std::set<std::string> entered;
      add_writes(path, entered, place->second);
      std::ranges::sort(place->second, std::ranges::greater());
    }
    return place->second;
  }

  const SuiteWrites& writes_of(const SelectedTest& test) {
    const bool is_alone = is_foreign(test.suite->suite);
    const auto [known, is_new] = suites_.try_emplace({test.suite, is_alone ? test.test : nullptr});
    if (!is_new) return known->second;
    const Suite& suite = is_alone ? suite_like(*test.test, project_) : test.suite->suite;
    const SuiteInputs inputs = inputs_of(suite);
    KnownFiles files = known_files_of(suite, inputs, project_);
    // A pack's libraries never change, and its machine may have no ldd.
    if (!project_.is_pack())
      std::ranges::copy(libraries_.of(suite, inputs), std::back_inserter(files.inputs));
    Writes writes;
    for (const std::string& path : files.inputs)
      std::ranges::copy(writes_in(path), std::back_inserter(writes));
    for (const std::string& spelled : test.suite->read_when_listed) {
      const std::string path = os::absolute_path(spelled);
      if (is_among_sources(path, project_) && path != project_.source_dir && os::exists(path))
        writes.push_back(last_write(path));
    }
    std::ranges::sort(writes, std::ranges::greater());
    return known->second = {std::move(writes), std::move(files.given)};
  }

  /// Of its transcript, snapshots and regressions.
  Writes own_writes(const SelectedTest& test, const Outcome& outcome) {
    const Suite& suite = test.suite->suite;
    Writes writes;
    if (suite.source == Suite::Source::transcripts) writes.push_back(last_write(test.test->file));
    for_each_part(outcome, [&](const Outcome& part) {
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form == SnapshotRecord::Form::file &&
            snapshot.state == SnapshotRecord::State::matched)
          writes.push_back(last_write(os::absolute_path(snapshot.path, suite.package_dir)));
      }
      if (!part.property) return;
      const std::string own =
          slug(std::string(name_for_files(*test.test)) +
               part.name.substr(std::min(outcome.name.size(), part.name.size())));
      for (const FileWrite& write : writes_in(regression_folder(suite))) {
        const std::string name = os::file_name(write.path);
        if (name.substr(0, name.find('@')) == own) writes.push_back(write);
      }
    });
    std::ranges::sort(writes, std::ranges::greater());
    return writes;
  }

  /// When the tests that are given a path last ran, by that path.
  using Runs = std::map<std::string, std::vector<std::pair<double, double>>>;

  Runs find_runs() {
    Runs runs;
    const StoredOutcomes stored(project_);
    for (const SelectedTest& test : other_tests(project_, {})) {
      const std::vector<std::string>& given = writes_of(test).given;
      if (given.empty()) continue;
      for (const auto& run : stored.last_runs(test)) {
        for (const std::string& path : given) runs[path].push_back(run);
      }
    }
    return runs;
  }

  /// Whether a test that is given the file, or a folder that holds it, was running at the time.
  bool is_output(const FileWrite& change) {
    // A file's time comes from a clock that may lag by a tick.
    constexpr double tick_ms = 10;
    if (!runs_) runs_ = find_runs();
    const auto was_running = [&](const Runs::value_type& given) {
      return std::ranges::any_of(given.second, [&](const auto& run) {
        return run.first - tick_ms <= change.ms && change.ms <= run.second;
      });
    };
    for (std::string path = change.path; !os::is_root(path); path = os::parent_path(path)) {
      const auto given = runs_->find(path);
      if (given != runs_->end() && was_running(*given)) return true;
    }
    // A folder changes with its files. '0' is the character after '/'.
    return std::any_of(runs_->lower_bound(change.path + '/'), runs_->lower_bound(change.path + '0'),
                       was_running);
  }

  bool was_written_by_a_test(const FileWrite& write) {
    const auto [verdict, is_new] = outputs_.try_emplace(write.path);
    if (is_new) verdict->second = is_output(write);
    return verdict->second;
  }

  const Project& project_;
  LibraryFinder libraries_;
  std::map<std::pair<const ListedSuite*, const TestCase*>, SuiteWrites> suites_;
  std::map<std::string, Writes> trees_;
  std::map<std::string, bool> outputs_;
  std::optional<Runs> runs_;
};

}  // namespace

void retire_passes_of_changed_inputs(const Project& project, const std::vector<SelectedTest>& tests,
                                     RunReport& report) {
  InputChanges changes(project);
  for (std::size_t i = 0; i < tests.size(); ++i) {
    Outcome& outcome = report.tests.at(i);
    if (is_bad(outcome.status) || outcome.status == Status::disabled) continue;
    const std::string path = changes.find(tests[i], outcome);
    if (path.empty()) continue;
    outcome = unrun_outcome(
        tests[i], Status::stale,
        fmt::format("{} has changed since it ran", package_relative(path, project.source_dir)));
  }
}

void record_input_contents(const Project& project, const std::vector<SelectedTest>& tests) {
  InputStates states;
  const ListedSuite* last = nullptr;
  for (const auto& [listed, test] : tests) {
    const bool is_alone = is_foreign(listed->suite);
    if (std::exchange(last, listed) == listed && !is_alone) continue;
    const Suite& suite = is_alone ? suite_like(*test, project) : listed->suite;
    const SuiteInputs inputs = inputs_of(suite);
    const KnownFiles files = known_files_of(suite, inputs, project);
    for (const auto* paths : {&inputs.programs, &inputs.declared, &files.given}) {
      for (const std::string& path : *paths) {
        // A working folder may be of any size, and each run would have to read it.
        if (path != suite.working_directory) states.of(InputKind::tree, path);
      }
    }
  }
  Contents::of_this_thread().record_spans();
}

}  // namespace assay::detail
