#include "assay/snapshot/unused.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

/// The paths in a folder, less the hidden ones, which Assay never names.
std::vector<std::string> visible_paths(const std::string& folder) {
  std::vector<std::string> paths;
  if (!os::is_folder(folder)) return paths;
  for (const std::string& name : os::list_folder(folder)) {
    if (!name.starts_with('.')) paths.push_back(std::string(folder).append("/").append(name));
  }
  return paths;
}

/// A real folder, not a link that leads somewhere else, named as Assay would name it.
bool is_golden_folder(const std::string& path) {
  return os::is_folder(path) && os::real_path(path) == path &&
         os::file_name(path).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") ==
             std::string_view::npos;
}

/// Every path here is real, but for its last part.
class Usage {
 public:
  Usage(const std::vector<const Suite*>& suites, const std::vector<TestResult>& tests) {
    for (const Suite* suite : suites) {
      roots_.insert({os::real_path(suite->snapshot_dir), os::real_path(suite->regression_dir)});
      const Folders& own = folders_[suite] = {os::real_path(snapshot_folder(*suite)),
                                              os::real_path(regression_folder(*suite))};
      snapshot_folders_.insert(own.snapshots);
      regression_folders_.insert(own.regressions);
    }
    for (const TestResult& test : tests) add(test);
  }

  UnusedFiles unused() const {
    UnusedFiles found;
    for (const std::string& folder : snapshot_folders_) {
      for (const std::string& path : visible_paths(folder)) add_snapshots(path, found);
    }
    for (const std::string& folder : regression_folders_) {
      for (const std::string& path : visible_paths(folder)) {
        if (!os::is_folder(path) && !used_.contains(path) && !is_in_doubt(path)) {
          found.regressions.push_back(path);
        }
      }
    }
    for (const std::string& root : roots_) {
      for (const std::string& path : visible_paths(root)) {
        if (os::is_folder(path) && !leads_to_module(path)) found.unknown_modules.push_back(path);
      }
    }
    return found;
  }

 private:
  struct Folders {
    std::string snapshots;
    std::string regressions;
  };

  void add(const TestResult& test) {
    bool complete = test.selected;
    const auto use = [&](const std::string& recorded) {
      const std::string path = os::absolute_path(recorded, test.suite->package_dir);
      used_.insert(os::real_path(os::parent_path(path)).append("/").append(os::file_name(path)));
      used_.insert(os::real_path(path));
    };
    for_each_part(*test.outcome, [&](const Outcome& part) {
      complete = complete && part.status == Status::passed;
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form != SnapshotRecord::Form::in_source) use(snapshot.path);
      }
      if (!part.property) return;
      for (const RegressionRecord& regression : part.property->regressions) use(regression.path);
    });
    if (complete) return;
    const Folders& own = folders_.at(test.suite);
    doubtful_.emplace(own.snapshots, slug_stem(test.own_name));
    doubtful_.emplace(own.regressions, slug_stem(test.own_name));
  }

  /// `entry` is in a module's folder.
  bool is_in_doubt(const std::string& entry) const {
    const std::vector<std::string> stems = possible_stems(os::file_name(entry));
    return std::any_of(stems.begin(), stems.end(), [&](const std::string& stem) {
      return doubtful_.contains({os::parent_path(entry), stem});
    });
  }

  /// Whether the folder is a module's or holds one.
  bool leads_to_module(const std::string& folder) const {
    const std::string real = os::real_path(folder);
    const auto holds = [&](const std::set<std::string>& folders) {
      const auto next = folders.lower_bound(real + '/');
      return folders.contains(real) || (next != folders.end() && next->starts_with(real + '/'));
    };
    return holds(snapshot_folders_) || holds(regression_folders_);
  }

  void add_snapshots(const std::string& entry, UnusedFiles& found) const {
    std::vector<std::string> files;
    if (is_golden_folder(entry) && !leads_to_module(entry)) files = visible_paths(entry);
    if (entry.ends_with(".snap")) files.push_back(entry);
    for (const std::string& file : files) {
      if (used_.contains(file) || os::is_folder(file)) continue;
      (is_in_doubt(entry) ? found.undecided : found.snapshots).push_back(file);
    }
  }

  std::map<const Suite*, Folders> folders_;
  std::set<std::string> roots_;
  std::set<std::string> snapshot_folders_;
  std::set<std::string> regression_folders_;
  std::set<std::string> used_;
  std::set<std::pair<std::string, std::string>> doubtful_;  ///< Folders and stems.
};

}  // namespace

UnusedFiles find_unused(const std::vector<const Suite*>& suites,
                        const std::vector<TestResult>& tests) {
  return Usage(suites, tests).unused();
}

void delete_snapshot(const std::string& path) {
  os::remove_file(path);
  const std::string folder = os::parent_path(path);
  if (!path.ends_with(".snap") && os::list_folder(folder).empty()) os::remove_tree(folder);
}

}  // namespace assay::detail
