// Temporary folders. Each carries its owner's process id and lock, so that a later run can tell
// what a killed one left from what a live one is using.
#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

struct RemovalBudget {
  std::size_t entries = std::numeric_limits<std::size_t>::max();
  std::size_t depth = std::numeric_limits<std::size_t>::max();
};

/// Removes `path` and all below it. Follows no symlink, enters no other file system, and copes
/// with read-only folders. Throws Error when something stays or the budget runs out.
void remove_tree(const std::string& path, RemovalBudget budget = {});

struct CopiedTree {
  std::string from;
  std::string to;
};
/// Copies files, or folders with all in them, to new paths. The copies are writable, and no link in
/// them leads anywhere else: one into what is copied stays a link, and any other is followed.
void copy_trees(const std::vector<CopiedTree>& trees);
inline void copy_tree(const std::string& from, const std::string& to) { copy_trees({{from, to}}); }

/// The names in a folder, sorted; none when there is no such folder.
std::vector<std::string> list_folder(const std::string& path);

/// TMPDIR as an absolute path, or else `usual_temporary_root()`.
std::string temporary_root();
/// /tmp, or on Windows the folder that TMP names.
std::string usual_temporary_root();
/// While a result lives, a change of TMPDIR does not move `temporary_root()`.
std::shared_ptr<const std::string> hold_temporary_root();

/// The length of the TemporaryFolder's name that `text` starts with, or 0.
std::size_t temporary_name_length(std::string_view text);

/// A new, empty folder of mode 0700, removed with its owner in the process that made it.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& parent, RemovalBudget budget = {});
  /// Uses an empty folder from `spares` where it can, and leaves its own there if that is still as
  /// new: on a disk, moving a folder costs far less than making and removing one.
  TemporaryFolder(const std::string& parent, std::string spares);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }
  /// Makes it as new, at the same path.
  void reset();
  /// Removes it now, and throws where the destructor would be silent.
  void remove();

 private:
  void make(const std::string& parent);
  void lock();
  bool is_as_new() const;
  bool take_spare() const;
  bool leave_as_spare() const;

  std::string path_;
  std::string spares_;
  RemovalBudget budget_;
  int owner_;
  Descriptor lock_;
};

/// Removes, as far as it can, the folders in `temporary_root()` that the process `id` has left.
void remove_folders_of(int id);

struct AbandonedFolder {
  std::string path;
  int owner;
};
/// This user's temporary folders in `parent` whose owner is gone.
std::vector<AbandonedFolder> abandoned_folders(const std::string& parent);

}  // namespace assay::detail::os
