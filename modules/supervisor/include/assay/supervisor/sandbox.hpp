// The folders that tests run in, and what becomes of them when their supervisor is killed.
#pragma once

#include <optional>
#include <string>

#include "assay/supervisor/suite.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {

/// A new working folder with a copy of a suite's DATA. Profiles that programs leave in it are kept.
class WorkingFolder {
 public:
  WorkingFolder();
  ~WorkingFolder();
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;

  const std::string& path() const { return path_; }
  /// Empties it, and copies the data again.
  void fill(const Suite& suite);
  /// Until the next `fill` it is where cram would have it: named `name`, in a folder that also has
  /// `tmp`, a link to `temporary`. On a disk, moving a folder costs far less than removing one.
  void enclose(const std::string& name, const std::string& temporary);

 private:
  void keep_profiles();
  void take_out();

  os::TemporaryFolder folder_;
  std::optional<os::TemporaryFolder> enclosure_;
  std::string path_ = folder_.path();
  std::vector<os::CopiedTree> data_;
  std::string profile_folder_;  ///< Empty until it is filled.
};

/// The folder that sandboxes are made in: TMPDIR, unless a socket's path would not fit below it.
std::string sandbox_root();

/// Tells a test of its temporary folder, as "NAME=value".
std::vector<std::string> temporary_variables(const std::string& folder);

/// Removes the folders, and ends the processes, that a killed supervisor left behind.
void sweep_abandoned();

}  // namespace assay::detail
