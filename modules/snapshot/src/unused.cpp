#include "assay/snapshot/unused.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "claims.hpp"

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
bool has_golden_form(const std::string& path) {
  return os::is_folder(path) && os::real_path(path) == path &&
         os::file_name(path).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") ==
             std::string_view::npos;
}

bool could_be_golden(const std::string& path) {
  return is_golden_name(os::file_name(path)) && !os::is_folder(path);
}

/// Who else keeps files in a module's folder, as far as its SNAPSHOT_DIR tells.
enum class OtherFiles { none, perhaps, sources };

OtherFiles other_files_of(const Suite& suite) {
  if (keeps_snapshots_among_sources(suite)) return OtherFiles::sources;
  return os::file_name(suite.snapshot_dir) == "snapshots" ? OtherFiles::none : OtherFiles::perhaps;
}

/// Every path here is real, but for its last part.
class Usage {
 public:
  Usage(const std::vector<const Suite*>& suites, const std::vector<TestResult>& tests)
      : claims_(suites, tests) {
    for (const Suite* suite : suites) {
      roots_.insert({os::real_path(suite->snapshot_dir), os::real_path(suite->regression_dir)});
      const Folders& own = folders_[suite] = {os::real_path(snapshot_folder(*suite)),
                                              os::real_path(regression_folder(*suite))};
      snapshot_folders_.insert(own.snapshots);
      regression_folders_.insert(own.regressions);
      other_files_[own.snapshots] = other_files_of(*suite);
      for (const auto& paths : {suite->data, suite->values("transcript")}) {
        for (const std::string& path : paths) declared_.insert(os::real_path(path));
      }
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
        if (!os::is_folder(path) && !used_.contains(path) &&
            claims_.on(path) == Claims::Claim::none) {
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
    const auto use = [&](const std::string& recorded) {
      const std::string path = os::absolute_path(recorded, test.suite->package_dir);
      used_.insert(os::real_path(os::parent_path(path)).append("/").append(os::file_name(path)));
      used_.insert(os::real_path(path));
    };
    for_each_part(*test.outcome, [&](const Outcome& part) {
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form != SnapshotRecord::Form::in_source) use(snapshot.path);
      }
      if (!part.property) return;
      for (const RegressionRecord& regression : part.property->regressions) use(regression.path);
    });
    listed_.emplace(folders_.at(test.suite).snapshots, slug(test.own_name));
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

  /// A deleted test's folder looks like any other. So where the user may keep other files beside
  /// it, it needs more signs of being Assay's.
  bool is_golden_folder(const std::string& entry) const {
    if (!has_golden_form(entry) || leads_to_module(entry)) return false;
    const std::string module = os::parent_path(entry);
    const std::string name = os::file_name(entry);
    const OtherFiles others = other_files_.at(module);
    if (others == OtherFiles::none || listed_.contains({module, name})) return true;
    return others == OtherFiles::perhaps && name.find('-') != std::string::npos &&
           std::ranges::all_of(visible_paths(entry), could_be_golden);
  }

  /// Whether it is, or lies in, some test's DATA or TRANSCRIPTS.
  bool is_declared(std::string path) const {
    while (path.size() > 1 && !declared_.contains(path)) path = os::parent_path(path);
    return path.size() > 1;
  }

  void add_snapshots(const std::string& entry, UnusedFiles& found) const {
    std::vector<std::string> files;
    if (is_golden_folder(entry)) files = visible_paths(entry);
    if (entry.ends_with(".snap")) files.push_back(entry);
    for (const std::string& file : files) {
      const bool named_by_assay = file == entry ? !os::is_folder(file) : could_be_golden(file);
      if (!named_by_assay || used_.contains(file) || is_declared(file)) continue;
      const Claims::Claim claim = claims_.on(entry);
      if (claim == Claims::Claim::none) found.snapshots.push_back(file);
      if (claim == Claims::Claim::named) found.still_named.push_back(file);
      if (claim == Claims::Claim::unfinished) found.undecided.push_back(file);
    }
  }

  Claims claims_;
  std::map<const Suite*, Folders> folders_;
  std::set<std::string> roots_;
  std::set<std::string> snapshot_folders_;
  std::set<std::string> regression_folders_;
  std::map<std::string, OtherFiles> other_files_;
  std::set<std::string> declared_;
  std::set<std::string> used_;
  std::set<std::pair<std::string, std::string>> listed_;  ///< Folders and slugs.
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
