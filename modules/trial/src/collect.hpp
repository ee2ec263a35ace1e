// Running a body so that its events make an outcome of their own, and go nowhere else.
#pragma once

#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

struct Isolation;
class OutcomeBuilder;

/// Runs `body`, guarded, in a new scope, with the framework's reports intercepted. True if nothing
/// failed.
bool run_scope(Scope::Kind kind, std::string name, std::size_t row, FunctionRef<void()> body);

/// One run of a body, in a process that may have ended in the middle of it.
struct Attempt {
  Outcome outcome;
  /// The subtest that ended the process, as "/outer/inner" below the body; or empty.
  std::string fatal_subtest = {};
};

/// In these two, `body` makes its own scope.
Outcome collect(const Place& place, FunctionRef<void()> body);
Attempt collect_in_child(const Place& place, FunctionRef<void()> body, const Isolation& how);

/// Does for a body what the supervisor does for a test: while a subtest ends the process, makes
/// another attempt without it, so that its later siblings get verdicts too.
Outcome attempt_until_whole(FunctionRef<Attempt()> attempt);

// The parts that each way of collecting is made of.

/// Where the running test is, under `name` or else the innermost scope's.
Place current_place(const std::string& name);
Outcome unfinished_outcome(const Place& place);
/// Runs `body` in this process, between the events of its start and its end, which go to `sink`.
void run_reporting_to(EventSink& sink, const Place& place, FunctionRef<void()> body);
/// The outcome has the time of the body alone.
Attempt finish_attempt(OutcomeBuilder& builder);

}  // namespace assay::detail
