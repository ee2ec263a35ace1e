// What one run of a property will do, settled from its options, the environment and its suite.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "assay/property/check.hpp"
#include "assay/property/regression.hpp"

namespace assay::detail {

struct SavedCase {
  std::string path;  ///< As reports show it.
  Regression regression;
  std::size_t example_parts = 0;  ///< How many values an entry of `.examples` would fix.

  /// What to say if its replay, which showed `values`, was not of the case that was saved.
  std::string notice_for(const std::vector<std::string>& values) const;
  /// What to say if it has passed in a build that could not have seen its failure.
  std::string notice_of_need() const;
};

struct Plan {
  std::size_t examples = 0;
  std::int64_t cases = 100;
  std::int64_t discards = 0;
  std::int64_t shrinks = 10'000;
  std::chrono::milliseconds case_timeout = {};  ///< Scaled. Zero means none.
  std::uint64_t run_seed = 0;
  std::uint64_t first_seed = 0;

  std::string package;
  std::string folder;  ///< Of the module's regressions; empty when no CMake function declared it.
  std::string slug;
  std::string owner;  ///< As in Regression.
  std::vector<SavedCase> saved;
  /// `assay fuzz` asks whether one regression fails in this build, and nothing else is to run.
  bool is_one_replay = false;

  /// Empty unless another test has this slug, and so would use the same files.
  std::string sharing_problem() const;
};

/// Throws Error for an option or variable that makes no sense, and for a regression that
/// is malformed or may be another test's. A `regression_dir` replaces the suite's.
Plan make_plan(const Property& property, const std::string& regression_dir = {});

}  // namespace assay::detail
