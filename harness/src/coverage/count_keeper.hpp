// Gathers the counts of a run. Each test's processes write theirs into a folder of that test's own,
// which is read and emptied when the test has ended.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assay/system/files.hpp"
#include "counted_build.hpp"
#include "coverage.hpp"
#include "gcov_files.hpp"
#include "own_sources.hpp"

namespace assay::detail {

class CountKeeper {
 public:
  /// Waits for any other in this build, and removes the counts of earlier runs.
  CountKeeper(const InstrumentedBuild& build, OwnSources& own);

  /// A test is known by its place in the run's report.
  std::vector<std::string> variables_for(std::size_t test);
  void take_counts_of(std::size_t test);
  /// Leaves the sums beside the objects, and has gcov read them. Throws Error.
  Coverage finish(std::size_t jobs);

 private:
  using TestSet = std::vector<bool>;
  struct Object {
    CountedObject place;
    std::optional<ObjectNotes> notes = {};
    std::vector<FileCoverage*> files = {};  ///< For each of the notes', or null.
    ObjectCounts sum = {};
    bool was_loaded = false;
    std::map<std::uint32_t, std::vector<TestSet>> tests_by_block = {};

    bool has_own_code() const;
  };

  FileCoverage* file_named(const std::string& name, const Object& object);
  void read_notes(Object& object);
  void take_file(const std::string& file, Object& object, std::optional<std::size_t> test);
  std::vector<Object*> choose_objects(Coverage& coverage);
  void add_tests_to_lines(const std::vector<Object*>& objects);

  const InstrumentedBuild& build_;
  OwnSources& own_;
  std::vector<std::string> gcov_;
  std::string folder_;
  os::FileLock lock_;
  /// Emptied folders of earlier tests, used again since each holds a copy of the build's tree.
  std::vector<std::string> spares_;
  std::map<std::string, Object> objects_;
  std::map<std::string, Object*> by_written_path_;
  std::map<std::string, FileCoverage> files_;
  std::map<std::pair<std::string, std::string>, FileCoverage*> by_folder_and_name_;
};

}  // namespace assay::detail
