// Runs the cases of a property: the search in one fork, which goes on as the test if they all pass,
// and each replay in another. Where a fork would lose something that the cases or the rest of the
// test may need, they run in the test's own process.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/trial/isolation.hpp"
#include "ledger.hpp"
#include "plan.hpp"

namespace assay::detail {

enum class Venue {
  fork,
  /// This process, which has other threads, or children. After a crash or a hang, a copy without
  /// them goes on.
  beside_threads,
  /// This process, with nothing to stop a case: for a debugger, or a PropertyRunner.
  unguarded,
};

/// How a search or a replay ended. Its stacks have raw frames.
struct CaseResult {
  Outcome outcome;                     ///< Less its failures.
  std::vector<Failure> failures = {};  ///< Those of its subtests too.
  bool out_of_time = false;            ///< A limit other than `case_timeout` ended it.

  /// Whether it failed in a way that is its input's doing.
  bool falsifies() const { return !failures.empty() && !out_of_time; }
};

struct Search {
  CaseResult result;
  Progress progress;
  std::map<std::string, std::int64_t> labels;
  std::vector<std::uint64_t> draws;  ///< Of its last case.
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

  /// Runs the examples, the regressions and the generated cases, up to the first that fails.
  Search search(std::chrono::milliseconds limit);
  CaseResult replay(const Replay& how);
  /// Of the last replay, example or regression.
  const ReplayLog& log() const { return ledger_.log; }

  Venue venue() const { return venue_; }
  /// Whether this is the copy that went on without the other threads. Its venue is `fork`.
  bool lost_threads() const { return lost_threads_; }

 private:
  enum class End { passed, discarded, stopped };

  CaseResult run_apart(FunctionRef<void()> body, Isolation how);
  Search search_once(std::chrono::milliseconds limit);
  End run_case(Draws& draws, CaseSource source, std::size_t example = Property::no_example);
  bool pass_given_cases();
  bool pass_generated_cases();

  const Property& property_;
  const Plan& plan_;
  PropertyRunner* watcher_;
  Venue venue_;
  bool lost_threads_ = false;
  bool has_searched_ = false;
  bool hunts_leak_ = false;
  os::SharedMemory memory_;
  Ledger& ledger_;
};

}  // namespace assay::detail
