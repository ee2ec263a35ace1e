// The folders that tests run in, and what becomes of them when their supervisor is killed.
#pragma once

#include <string>

#include "assay/supervisor/suite.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {

/// A new working folder with a copy of a suite's DATA.
class WorkingFolder {
 public:
  WorkingFolder();
  const std::string& path() const { return folder_.path(); }
  /// Empties it, and copies the data again.
  void fill(const Suite& suite);

 private:
  os::TemporaryFolder folder_;
};

/// The folder that sandboxes are made in: TMPDIR, unless a socket's path would not fit below it.
std::string sandbox_root();

/// Tells a test of its temporary folder, as "NAME=value".
std::vector<std::string> temporary_variables(const std::string& folder);

/// Removes the folders, and ends the processes, that a killed supervisor left behind.
void sweep_abandoned();

}  // namespace assay::detail
