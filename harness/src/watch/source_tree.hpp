// The files that `assay watch` looks at. What changed is always found by comparing a folder with
// how it was, so it does not matter how an editor saves. The system's events only say when to look.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/base/time.hpp"
#include "assay/system/folder_events.hpp"

namespace assay::detail {

struct TreeChange {
  std::string path;
  bool is_new = false;
};

class SourceTree {
 public:
  /// `is_wanted` is asked about each file and folder that is found below a tree.
  explicit SourceTree(std::function<bool(const std::string&)> is_wanted)
      : is_wanted_(std::move(is_wanted)) {}

  /// A file, which need not exist, or a folder with all in it. What is there now is no change.
  void add(const std::string& path);
  /// Readable when something may have changed. Call `take_changes` now and then in any case.
  int descriptor() const { return events_.descriptor(); }
  /// The files that were written, made or removed since the last call.
  std::vector<TreeChange> take_changes();

 private:
  struct Folder {
    bool is_whole = false;
    bool has_events = false;
    std::set<std::string> named = {};  ///< Files that were added by themselves.
    std::map<std::string, std::string> fingerprints = {};
    std::set<std::string> folders = {};
  };
  void look_into(const std::string& path, std::vector<TreeChange>& changes);
  void forget(const std::string& path, std::vector<TreeChange>& changes);

  std::function<bool(const std::string&)> is_wanted_;
  os::FolderEvents events_;
  std::map<std::string, Folder> folders_;
  Clock::time_point next_poll_;
};

}  // namespace assay::detail
