// What one run under a schedule has shown.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/interleave/order.hpp"
#include "assay/supervisor/assignment.hpp"

namespace assay::detail::interleave {

struct TracedNote {
  Note note;
  std::string trace = {};
};

/// The case that a property has run.
struct Input {
  std::optional<std::size_t> example = {};
  std::vector<std::uint64_t> draws = {};
  Trace trace = {};  ///< Only of a scripted case.
  std::vector<std::string> shown = {};
  std::string description = {};
  bool is_discarded = false;
};

struct Run {
  RunResult result = {};
  /// The first, at any depth. Its stack has raw frames.
  std::optional<Failure> failure = {};
  /// Why its verdict says nothing of the test; or empty.
  std::string obstacle = {};
  bool is_interrupted = false;

  std::vector<Switch> switches = {};  ///< In the order in which they were made.
  std::size_t preemptions = 0;
  std::vector<Site> racy_sites = {};  ///< Those that its order lacked.
  bool has_threads = false;
  /// Whether the scheduler took a guess: that time could pass, or that nothing would happen.
  bool has_guessed = false;
  bool had_kernel_timeout = false;  ///< Before the first failure.
  Note totals = {};
  std::vector<TracedNote> story = {};  ///< Up to the first failure.
  std::vector<TracedNote> stuck = {};
  std::optional<Input> input = {};
};

using Runner = FunctionRef<Run(const Order&)>;

/// Takes the notes out of `result`. `record` is null unless the test is a property.
Run read_run(RunResult result, const CaseRecord* record);

}  // namespace assay::detail::interleave
