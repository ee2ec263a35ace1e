// Runs the cases of a property: the search in one process, and each replay in another. Whatever a
// case does to its process, what it drew is in the ledger afterwards.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/property/runner.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/system/throw_site.hpp"
#include "labels.hpp"
#include "plan.hpp"
#include "replayer.hpp"

namespace assay::detail {

using CaseSource = PropertyRunner::Source;

/// Shared with the processes that run cases. It starts as zeros.
struct Ledger {
  std::atomic<std::uint64_t> started;  ///< How many cases have.
  bool in_case;                        ///< False once the search has passed them all, or given up.
  CaseSource source;
  std::size_t index;  ///< Of the example or regression.
  std::int64_t cases;
  std::int64_t discarded;
  LabelTable labels;
  os::ThrowSite thrown;
  Tape tape;
  ReplayLog log;
};

struct Replay {
  const Trace& script;
  std::size_t example = Property::no_example;
  /// An attempt shows nothing, and has zeros after its script.
  bool is_attempt = false;
  bool check_leaks = true;
  std::chrono::milliseconds limit = {};
};

class Cases {
 public:
  /// Borrows its arguments.
  Cases(const Property& property, const Plan& plan);

  /// Runs the examples, the regressions and the generated cases, up to the first that fails. Here
  /// and in `replay`, stacks have raw frames.
  Outcome search(std::chrono::milliseconds limit);
  Outcome replay(const Replay& how);

  /// Whether cases run in processes of their own.
  bool isolates() const { return isolates_; }
  /// Whether `case_timeout` ended the last search or replay.
  bool case_timed_out() const { return case_timed_out_; }
  const Ledger& ledger() const { return ledger_; }

 private:
  enum class End { passed, discarded, stopped };

  Outcome run_apart(FunctionRef<void()> body, std::chrono::milliseconds limit, bool check_leaks);
  Outcome search_once(std::chrono::milliseconds limit);
  End run_case(Draws& draws, CaseSource source, std::size_t example = Property::no_example);
  bool pass_given_cases();
  bool pass_generated_cases();

  const Property& property_;
  const Plan& plan_;
  PropertyRunner* watcher_;
  bool isolates_;
  bool case_timed_out_ = false;
  bool hunts_leak_ = false;
  os::SharedMemory memory_;
  Ledger& ledger_;
};

/// What to say when a regression no longer gives the input that it was saved with; else empty.
std::string changed_input_notice(const SavedCase& saved, const std::vector<std::string>& shown);

}  // namespace assay::detail
