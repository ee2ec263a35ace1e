// Runs the cases of a property: the search in the test's own process, and each replay in another.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/trial/isolation.hpp"
#include "ledger.hpp"
#include "one_case.hpp"
#include "plan.hpp"

namespace assay::detail {

/// How a search or a replay ended. Its stacks may have raw frames.
struct CaseResult {
  Outcome outcome = {};                ///< Less its failures.
  std::vector<Failure> failures = {};  ///< Those of its subtests too.
  bool out_of_time = false;            ///< A limit other than `case_timeout` ended it.

  /// Whether it failed in a way that is its input's doing.
  bool falsifies() const { return !failures.empty() && !out_of_time; }
};

struct Search {
  CaseResult result = {};
  Progress progress = {};
  std::map<std::string, std::int64_t> labels = {};
  std::vector<std::uint64_t> draws = {};  ///< Of its last case, unless all have passed.
  std::vector<Failure> uncovered = {};    ///< For `assay::cover`, if all have passed.
  /// Whether it was an earlier process's, so that this one has run no case.
  bool is_recalled = false;
};

struct Replay {
  const Trace& script;
  std::size_t example = Property::no_example;
  /// An attempt shows nothing, and has zeros after its script.
  bool is_attempt = false;
  bool checks_leaks = false;
  std::chrono::milliseconds limit = {};
  /// In the executable started again if it can be, which reads the environment anew.
  bool is_afresh = false;
};

class Cases {
 public:
  /// Borrows its arguments. In a process that was started for a replay, it runs that.
  Cases(const Property& property, const Plan& plan);

  /// Runs the examples, the regressions and the generated cases, up to the first that fails.
  Search search(std::chrono::milliseconds limit);
  /// The same, apart from this process. With `hunts_leak` a case that leaks is one that fails.
  Search search_again(std::chrono::milliseconds limit, bool hunts_leak);
  CaseResult replay(const Replay& how);
  /// Of the last replay.
  const ReplayLog& log() { return reinterpret_cast<Ledger*>(isolator_.slate())->log; }
  /// Whether that was in this process.
  bool replayed_here() const { return isolator_.ran_here(); }

  /// From now on the replays are in this process, where a PropertyRunner sees them.
  void stay_here() { stays_here_ = true; }
  bool stays_here() const { return stays_here_; }

 private:
  using End = CaseEnd;
  struct Task;
  struct Climb;

  CaseResult run_apart(const Task& task, const Trace& script, const Isolation& how,
                       bool is_afresh = false);
  void serve(std::string_view input, Ledger& ledger);
  CaseResult result_of(Outcome outcome, const Ledger& ledger) const;
  Search search_of(Outcome outcome, const Ledger& ledger) const;
  std::string describe_running_case(const Ledger& ledger);

  void run_search(Ledger& ledger);
  End run_case(Ledger& ledger, Draws& draws, CaseSource source,
               std::size_t example = Property::no_example);
  bool pass_given_cases(Ledger& ledger);
  bool pass_generated_cases(Ledger& ledger);
  End run_scored_case(Ledger& ledger, Draws& fresh, Climb& climb, std::uint64_t seed);

  const Property& property_;
  const Plan& plan_;
  PropertyRunner* watcher_ = PropertyRunner::installed();
  bool stays_here_ = false;
  bool hunts_leak_ = false;
  std::function<void(std::string_view, char*)> serve_;
  Isolator isolator_;
};

void fields(Archive& archive, CaseResult& result);
void fields(Archive& archive, Search& search);

}  // namespace assay::detail
