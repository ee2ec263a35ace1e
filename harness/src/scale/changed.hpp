// What `check-changed` remembers. The build has an edge for each suite, from all of its inputs to
// a *listing* of their times and sizes, so the build tool decides which listings to make again. A
// suite whose tests all pass keeps a copy of its listing, and is left out while the two are equal
// and no file that its tests were seen to read has changed.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "../project/input_states.hpp"
#include "../run/stored_outcomes.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

/// The command of that edge, which suites may share. Writes each one's listing, then `stamp`, with
/// a depfile beside it that names every file and folder in them: a folder's time tells the build
/// tool of files added and deleted.
void write_input_listings(const std::string& stamp, const std::vector<std::string>& suite_files);

class PassMemory {
 public:
  /// Reads the listings as they are before any test runs.
  explicit PassMemory(const Project& project);

  /// Whether the suite passed with the inputs and settings that it has now, and has not failed
  /// since.
  bool is_unchanged(const ListedSuite& suite);
  /// Before a suite runs: however that ends, it no longer counts as passed.
  void forget(const ListedSuite& suite) const;
  /// Some of its tests have read these.
  void add_reads(const ListedSuite& suite, const AnswerInputs& reads);
  /// Keeps the pass of each suite whose every test is in `tests` and ended well at once.
  void remember(const std::vector<SelectedTest>& tests, const RunReport& report) const;

 private:
  StoredOutcomes stored_;
  double last_trouble_ms_;
  InputStates states_;
  std::map<const ListedSuite*, std::string> listings_;
  std::map<const ListedSuite*, std::set<InputSet>> reads_;
};

}  // namespace assay::detail
