// The files that a suite's verdicts can depend on. `check-changed` watches them, a pack carries
// them, and a shard's report identifies its build by them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Absolute paths, sorted, each once.
struct SuiteInputs {
  /// Files that are started or loaded: the executable, the program behind each command, and
  /// plugins. The shared libraries that these link are not among them.
  std::vector<std::string> programs;
  /// Files and folders that it declared: DATA, transcripts, a WORKING_DIRECTORY among the
  /// sources, and its module's snapshots and regressions. They need not exist.
  std::vector<std::string> declared;
  /// Paths in its arguments and environment, such as a task's script: any file, and the folders of
  /// its package that do not hold the build. They need not exist.
  std::vector<std::string> mentioned;

  /// The programs, and the mentioned files that are binaries: a script may be given one to start.
  std::vector<std::string> startable() const;
};
SuiteInputs inputs_of(const Suite& suite);

/// Finds the shared libraries that programs load. Those that were linked alike share one question
/// to the loader.
class LibraryFinder {
 public:
  std::set<std::string> of(const Suite& suite, const SuiteInputs& inputs);

 private:
  std::map<std::string, std::set<std::string>> known_;
};

/// A suite with as much as is known of what a test that Assay did not declare reads and starts.
Suite suite_like(const TestCase& test, const Project& project);

/// Whether `path` is `folder` or lies below it. Reads no disk.
bool is_within(const std::string& path, const std::string& folder);

/// Whether `path` is within `build_dir`. Sources that lie below that, as after `cmake -S src -B .`,
/// are not.
bool is_in_build(const std::string& path, const std::string& source_dir,
                 const std::string& build_dir);

/// Such a folder is no input of a test, even where the folder above it is.
bool is_build_or_git_folder(const std::string& path);

/// The suite's LD_LIBRARY_PATH.
std::string library_path_of(const Suite& suite);

/// A hash of the contents of the programs and shared libraries that the build made for its tests.
/// It does not depend on where they are, and a pack has the hash of its build.
std::string build_hash(const Project& project);

}  // namespace assay::detail
