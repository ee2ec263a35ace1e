// What `check-changed` remembers. A suite whose tests all pass keeps the names of its inputs, those
// that it declared and those that it was seen to read, with a hash of their contents. Nothing in a
// pass depends on a file's time, so it holds in another build of the same bytes at the same path.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "../project/input_states.hpp"
#include "../run/stored_outcomes.hpp"
#include "../scale/inputs.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

class PassCache {
 public:
  /// It is in ASSAY_CACHE_DIR, or else in the build.
  explicit PassCache(const Project& project);

  /// Whether the suite passed with the inputs and settings that it has now, and has not failed
  /// since. If so, the tests that have no outcome in this build get those of that pass.
  bool take_pass(const ListedSuite& suite);
  /// Before a suite runs: however that ends, it no longer counts as passed.
  void begin(const ListedSuite& suite);
  /// Some of its tests have read these.
  void add_reads(const ListedSuite& suite, const AnswerInputs& reads);
  /// Keeps the pass of each suite whose every test is in `tests` and ended well at once, unless one
  /// of its inputs has been written meanwhile.
  void remember(const std::vector<SelectedTest>& tests, const RunReport& report) const;
  /// Saves what has been learnt of the files.
  void finish() const;

 private:
  struct Running {
    InputSet declared;
    std::set<InputSet> reads = {};
  };

  std::string file_of(const ListedSuite& suite) const;
  std::string key_of(const ListedSuite& suite) const;
  bool take_outcomes(const ListedSuite& suite);

  std::string folder_;
  std::string settings_;
  StoredOutcomes stored_;
  double last_trouble_ms_;
  double opened_ms_;
  bool has_new_outcomes_ = false;
  InputStates states_;
  LibraryFinder libraries_;
  std::map<const ListedSuite*, Running> running_;
};

}  // namespace assay::detail
