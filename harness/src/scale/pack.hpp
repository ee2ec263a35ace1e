// A pack is a folder with all that the tests need, which works at any path:
//
//   assay      a script that starts the harness
//   bin/       the harness, and the libraries that it loads
//   ctest/     CTest and its libraries, where a test needs it
//   build/     the build's programs and libraries, and Assay's records of them
//   source/    data, snapshots, regressions, transcripts and scripts, but no source code
//   other/     such files from outside those two, and the system's libraries, by their whole path
//   records    the records with a mark for the pack's path, from which `settle_pack` writes them
#pragma once

#include <map>
#include <string>

#include "assay/harness/run.hpp"
#include "pack_contents.hpp"

namespace assay::detail {

/// The file `records`: the text of each file that names the pack's path, by its place in the pack.
using RecordFiles = std::map<std::string, std::string>;

/// Makes the new folder `folder` a pack.
void stage_pack(const Project& project, const PackContents& contents, const std::string& folder);

struct ArchiveName {
  std::string stem;
  std::string compression;  ///< For `cmake -E tar`.
};
/// Throws Error for a name with no known ending.
ArchiveName parse_archive_name(const std::string& file);

/// Writes `folder` as the archive `file`, an absolute path.
void archive_pack(const Project& project, const std::string& folder, const std::string& file);

/// Makes the records of the pack in `folder` name the place where it is now. Quick when they do,
/// and safe beside other runs of the same pack.
void settle_pack(const std::string& folder);

/// For a run of a pack: gives the files that outcomes name their paths on the build machine, and
/// has rerun commands start the pack's script.
void restore_source_paths(RunReport& report, const Project& project);

}  // namespace assay::detail
