// Which of the files that no test used may still be some test's. A run shows only what was used
// this time, so a file is dead only when no test that exists anywhere could be its owner.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/snapshot/update.hpp"
#include "source_census.hpp"

namespace assay::detail {

class Claims {
 public:
  enum class Claim {
    none,
    unfinished,  ///< By a listed test that did not pass, or did not run in all its parts.
    named,       ///< By a test that is not listed, or that may check other files in another run.
  };

  Claims(const std::vector<const Suite*>& suites, const std::vector<TestResult>& tests);

  /// `entry` is a real path, in a module's folder of snapshots or of regressions.
  Claim on(const std::string& entry) const;

 private:
  struct Module {
    std::map<std::string, Claim> by_stem;  ///< Of each listed test.
    bool has_unfinished_trials = false;
  };

  void add(const TestResult& test, Module& module) const;

  SourceCensus census_;
  std::map<std::string, Module> modules_;  ///< By each of its two folders.
};

}  // namespace assay::detail
