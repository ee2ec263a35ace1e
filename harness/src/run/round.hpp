// One pass over some tests: each with its rows and its retries, spread over the jobs.
#pragma once

#include <set>

#include "../jobs/pool.hpp"
#include "assay/base/function_ref.hpp"
#include "assay/harness/run.hpp"
#include "assay/outcome/combine.hpp"
#include "history.hpp"

namespace assay::detail {

/// What stays the same over a run's rounds.
struct RunContext {
  const Project& project;
  const std::vector<SelectedTest>& tests;
  const RunOptions& options;
  const std::string& levels;
  RunObserver& observer;
  const History& history;
  JobPool& pool;
  /// What the build folder tells CTest, for tests with no TIMEOUT.
  std::optional<double> default_timeout_seconds;
  /// The suites that have been said to start afresh.
  std::set<const ListedSuite*> fresh = {};
  TextBudget text_budget = {};
  /// For each test, where there are copies: those of one follow each other, and count from 0.
  std::vector<std::size_t> copy_numbers = {};

  bool has_copies() const { return options.copies > 1U; }
  std::size_t copy_number(std::size_t test) const {
    return copy_numbers.empty() ? 0 : copy_numbers[test];
  }
};

/// The start of the command that reruns one of the project's tests.
std::vector<std::string> rerun_command(const Project& project);

using Finish = FunctionRef<void(std::size_t test, Outcome outcome)>;

/// Runs `chosen`, which are indexes into the context's tests, and calls `finish` for each that
/// got a verdict. After an interrupt, or a failure with `fail_fast`, no more start.
void run_round(RunContext& context, const std::vector<std::size_t>& chosen, std::uint64_t seed,
               bool fail_fast, Finish finish);

}  // namespace assay::detail
