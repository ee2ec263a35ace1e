// What this module keeps about the test that is running in this process.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

class OutcomeBuilder;

/// Where in its test the process is. Every process of a test finds the same paths.
struct PartPath {
  /// "/name" for each running subtest, and "//number" for each part or piece that has no name.
  std::string path = {};
  std::size_t unnamed_so_far = 0;
  std::size_t subtest_depth = 0;
  /// The patterns of --run that are left.
  std::vector<std::string> levels = {};
};

enum class Errand { none, on_the_way, lost, done };

struct Running {
  /// Guards all of this, and the scopes' extras. Never held while a user's code runs.
  std::recursive_mutex mutex;
  Framework* framework = nullptr;
  /// The executable's own, less Assay's, if Assay saw it start.
  std::optional<std::vector<const char*>> arguments;

  /// Gets the events while a body is captured.
  OutcomeBuilder* capturing = nullptr;
  /// False while what is captured lies in a generated case.
  bool tells_supervisor = true;
  bool withholds_snapshots = false;
  bool is_slate_taken = false;
  /// Nothing outside a test.
  std::optional<LimitStack> limits;
  std::optional<Deadline> case_deadline;
  Place test;
  PartPath where;

  /// For a process with no link, whose request would have them.
  std::vector<EndedPart> inherited_ends;
  const EndedPart* recalled = nullptr;  ///< By the last capture.
  /// The pieces that this process is for, and how many of them it is inside.
  std::vector<Piece> pieces;
  std::size_t pieces_entered = 0;
  /// Whether the request names a row, which the pieces then lie in.
  bool is_for_row = false;
  Errand errand = Errand::none;

  /// What the bare binary prints if the test fails.
  std::map<std::uint64_t, std::string> unshown_notes;
  std::atomic<bool> used_seed = false;
  FunctionRef<std::string()> last_report;
};

/// Made on first use and never destroyed, since tests report from static destructors too.
Running& running();

/// The parts in which earlier processes of this test have ended.
const std::vector<EndedPart>& ended_parts();

/// Sends an event to whatever collects them. False when nothing does, as in the bare binary.
bool emit(Event event, std::string_view payload = {});
/// To the supervisor alone.
void tell_supervisor(Event event, std::string_view payload = {});
/// Fails the scopes and the framework's test, for a cause that the outcome already has.
void fail_unrecorded(const Failure& failure);
/// Notes a failure in a process that is on an errand, and passes it on if it is the piece's doing.
void on_failure_in_errand(const Failure& failure, Origin origin);
/// From now on `fail_for_forks` hears of this process's forks, with no supervisor too.
void listen_to_forks();

/// In the bare binary: prints a row or a subtest, and fails the test if it failed.
void present(const Outcome& child);

/// Sends the notes that were being kept until something failed.
void release_notes(bool in_destructor = false);

/// Takes the running test's limit and choices from the supervisor's request, if any, and tells the
/// supervisor that the test has started.
void announce_start();
/// Gives an integration test a working folder, until `scope` ends, where no supervisor has.
void enter_working_folder(Scope& scope);

/// The seed, without noting that the test has used it.
std::uint64_t run_seed();

/// A limit that is set while one lives ends with it.
class LimitLevel {
 public:
  LimitLevel();
  ~LimitLevel();
  LimitLevel(const LimitLevel&) = delete;
  LimitLevel& operator=(const LimitLevel&) = delete;
};

/// With no supervisor: from now on, an end of the process in a captured body is reported.
void watch_for_end();
/// With no supervisor: brings the timer that ends a hung process up to date with the limits.
void watch_for_hang();

/// What only this module may do to a scope.
class ScopeAccess {
 public:
  static void mark_failed(Scope& scope) { scope.failed_ = true; }
  static void mark_skipped(Scope& scope) { scope.skipped_ = true; }
  static bool is_used(const Scope& scope) { return scope.extras_ != nullptr; }
};

}  // namespace assay::detail
