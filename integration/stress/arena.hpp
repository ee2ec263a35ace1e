// Where the mixed suite is run and disturbed. It has a TMPDIR of its own, and marks its processes
// by their environment, so whatever it finds left behind is its own.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "assay/system/folder.hpp"
#include "sample_project.hpp"
#include "small_disk.hpp"
#include "verdicts.hpp"

namespace assay::samples {

class Arena {
 public:
  /// Called with the id of a running command, which is also that of its process group.
  using Meddler = std::function<void(int)>;

  Arena();

  const SmallDisk& disk() const { return disk_; }
  const Truth& truth() const { return truth_; }

  /// Empties the ledger, and turns over the verdict of the test that flips.
  void start_round();
  /// Runs a command in the build folder to its end, as a shell runs a job.
  ToolRun run(const Arguments& words, const Meddler& meddle = {}) const;

  /// The live processes that a command here has started, and the temporary files.
  std::vector<std::string> leftovers() const;

 private:
  SampleProject project_;
  /// Directly in /tmp, since Assay passes over a TMPDIR whose path is long.
  detail::os::TemporaryFolder mount_point_{"/tmp"};
  SmallDisk disk_;
  std::string temporary_ = mount_point_.path() + "/t";
  std::string scratch_;  ///< Off the small disk, for what commands print.
  Truth truth_;
};

}  // namespace assay::samples
