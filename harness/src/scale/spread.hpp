// The options of `assay run` that give tests to other machines, or take this machine's part.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

struct SpreadOptions {
  std::string shard;
  std::string times_file;
  std::string hosts_file;
  std::string tests_file;
};
/// Adds --shard, --times, --hosts and --tests-from.
void add_options(std::vector<Option>& options, SpreadOptions& spread);

/// Throws Error for options that are malformed or do not go together, before anything is built.
void check_spread(const SpreadOptions& spread, const RunOptions& run);

/// Leaves those of `tests` that `file` names. Throws Error for a name that the project lacks.
void keep_named_tests(std::vector<SelectedTest>& tests, const Project& project,
                      const std::string& file);

/// As `run_tests`, for this machine's shard of them, or on other machines, or all of them here.
RunReport run_spread(const Project& project, const std::vector<SelectedTest>& tests,
                     const SpreadOptions& spread, const RunOptions& options,
                     const std::string& levels, RunObserver& observer);

}  // namespace assay::detail
