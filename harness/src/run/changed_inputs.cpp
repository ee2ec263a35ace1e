#include "changed_inputs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../scale/inputs.hpp"
#include "../snapshots/results.hpp"
#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/libraries.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {
namespace {

struct FileChange {
  double ms = 0;
  std::string path = {};
  auto operator<=>(const FileChange&) const = default;
};

/// The files and folders of a suite, or of a test that has none.
struct KnownFiles {
  FileChange latest_input;
  /// From its commands, its variables and its working folder: it may write these as well as read.
  std::vector<std::string> given;
};

class InputChanges {
 public:
  explicit InputChanges(const Project& project) : project_(project) {}

  /// The path of one that has changed since `outcome`, or empty.
  std::string find(const SelectedTest& test, const Outcome& outcome) {
    const KnownFiles& files = files_of(test);
    FileChange latest = std::max(files.latest_input, latest_own_file(test, outcome));
    for (const std::string& path : files.given)
      latest = std::max(latest, latest_edit(path, outcome.started_ms));
    return latest.ms > outcome.started_ms ? latest.path : "";
  }

 private:
  bool is_source(const std::string& path) const {
    return is_within(path, project_.source_dir) && !is_within(path, project_.build_dir);
  }

  FileChange change_of(const std::string& path) const {
    if (!is_source(path)) return {modified_ms(path), path};
    // A source may be replaced by an older one, and one that is gone shows in its folder's time.
    for (std::string at = path;; at = os::parent_path(at)) {
      if (const auto ns = os::status_changed_ns(at)) return {static_cast<double>(*ns) / 1e6, path};
    }
  }

  void add_changes(const std::string& path, std::set<std::string>& entered,
                   std::vector<FileChange>& changes) const {
    changes.push_back(change_of(path));
    // A symlink may lead back up.
    if (!os::is_folder(path) || !entered.insert(os::real_path(path)).second) return;
    for (const std::string& name : os::list_folder(path)) {
      const std::string entry = fmt::format("{}/{}", path, name);
      if (!is_workshop(entry)) add_changes(entry, entered, changes);
    }
  }

  /// Of `path` and all below it, the latest last.
  std::vector<FileChange>& changes_in(std::map<std::string, std::vector<FileChange>>& known,
                                      const std::string& path) const {
    const auto [place, is_new] = known.try_emplace(path);
    if (is_new) {
      std::set<std::string> entered;
      add_changes(path, entered, place->second);
      std::ranges::sort(place->second);
    }
    return place->second;
  }

  KnownFiles find_files(const Suite& suite) {
    const SuiteInputs inputs = inputs_of(suite);
    KnownFiles files;
    const auto add = [&](const std::string& path) {
      files.latest_input = std::max(files.latest_input, changes_in(inputs_, path).back());
    };
    std::ranges::for_each(inputs.programs, add);
    std::ranges::for_each(suite.data, add);
    // A pack's libraries never change, and its machine may have no ldd.
    for (const std::string& program :
         project_.is_pack() ? std::vector<std::string>() : inputs.startable()) {
      // Those that were linked alike share one question to the loader.
      const std::string needs = os::library_needs_of(program);
      const auto [known, is_new] = latest_libraries_.try_emplace(needs + library_path_of(suite));
      if (is_new && !needs.empty()) {
        for (const std::string& library :
             os::libraries_loaded_by({program}, library_path_of(suite)))
          known->second = std::max(known->second, change_of(library));
      }
      files.latest_input = std::max(files.latest_input, known->second);
    }
    std::ranges::copy_if(inputs.mentioned, std::back_inserter(files.given), [](const auto& path) {
      return !is_within(path, "/proc") && !is_within(path, "/sys");
    });
    if (is_source(suite.working_directory)) files.given.push_back(suite.working_directory);
    // Reports and logs are written there, this very one too.
    std::erase(files.given, project_.source_dir);
    return files;
  }

  const KnownFiles& files_of(const SelectedTest& test) {
    const bool is_alone = is_foreign(test.suite->suite);
    const auto [known, is_new] = files_.try_emplace({test.suite, is_alone ? test.test : nullptr});
    KnownFiles& files = known->second;
    if (!is_new) return files;
    files = is_alone ? find_files(suite_like(*test.test, project_)) : find_files(test.suite->suite);
    for (const std::string& spelled : test.suite->read_when_listed) {
      const std::string path = os::absolute_path(spelled);
      if (is_source(path) && path != project_.source_dir && os::exists(path))
        files.latest_input = std::max(files.latest_input, change_of(path));
    }
    return files;
  }

  /// Among its transcript, snapshots and regressions.
  FileChange latest_own_file(const SelectedTest& test, const Outcome& outcome) {
    const Suite& suite = test.suite->suite;
    FileChange latest;
    if (suite.source == Suite::Source::transcripts) latest = change_of(test.test->file);
    for_each_part(outcome, [&](const Outcome& part) {
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form != SnapshotRecord::Form::file ||
            snapshot.state != SnapshotRecord::State::matched)
          continue;
        latest = std::max(latest, change_of(os::absolute_path(snapshot.path, suite.package_dir)));
      }
      if (!part.property) return;
      const std::string own =
          slug(std::string(name_for_files(*test.test)) +
               part.name.substr(std::min(outcome.name.size(), part.name.size())));
      for (const FileChange& change : changes_in(inputs_, regression_folder(suite))) {
        const std::string name = os::file_name(change.path);
        if (name.substr(0, name.find('@')) == own) latest = std::max(latest, change);
      }
    });
    return latest;
  }

  /// When the tests that are given a path last ran, by that path.
  using Runs = std::map<std::string, std::vector<std::pair<double, double>>>;

  Runs find_runs() {
    Runs runs;
    const StoredOutcomes stored(project_);
    for (const SelectedTest& test : select_tests(project_, {})) {
      const std::vector<std::string>& given = files_of(test).given;
      if (given.empty()) continue;
      for (const auto& run : stored.last_runs(test)) {
        for (const std::string& path : given) runs[path].push_back(run);
      }
    }
    return runs;
  }

  /// Whether a test that is given the file, or a folder that holds it, was running at the time.
  bool is_output(const FileChange& change) {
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

  /// The latest change in `path` that no test made, if that is after `since_ms`.
  FileChange latest_edit(const std::string& path, double since_ms) {
    std::vector<FileChange>& changes = changes_in(edits_, path);
    while (!changes.empty() && changes.back().ms > since_ms) {
      const auto [verdict, is_new] = outputs_.try_emplace(changes.back().path);
      if (is_new) verdict->second = is_output(changes.back());
      if (!verdict->second) return changes.back();
      changes.pop_back();
    }
    return {};
  }

  const Project& project_;
  std::map<std::string, FileChange> latest_libraries_;
  std::map<std::pair<const ListedSuite*, const TestCase*>, KnownFiles> files_;
  std::map<std::string, std::vector<FileChange>> inputs_;
  std::map<std::string, std::vector<FileChange>> edits_;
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

}  // namespace assay::detail
