// One run of one test, as a caller asks it of a supervisor, and what comes of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/reused_file.hpp"

namespace assay::detail {

/// What `assay interleave` asks for one test.
struct Interleaving {
  std::uint64_t schedules = 0;
  std::int64_t time_ms = 0;
  std::string replay = {};  ///< The code of a schedule to try first.
  bool is_property = false;
};

struct Assignment {
  /// `suite_file`, `test`, `row`, `levels`, `seed` and `warm_point`; the supervisor fills in the
  /// rest. An `outcome_file` gets a copy of the outcome, unless it is "-".
  Request request = {};
  /// The name that the outcome gets, and where the test is.
  Place place = {};
  /// A whole program, in place of the suite's test executable.
  std::vector<std::string> command = {};
  std::vector<std::string> wrapper = {};
  /// Replaces the suite's time limit.
  std::optional<std::int64_t> limit_ms = {};
  /// The start of the command that reruns a failure; the seed and the test's name are added.
  std::vector<std::string> rerun = {};
  int job = 0;
  /// CTest properties of this test alone, which `run_with_properties` adds to its suite's.
  std::vector<Record> properties = {};
  /// The outcome is not final, so it is not to be saved.
  bool is_provisional = false;
  /// Nor is the test's earlier outcome to be withdrawn.
  bool leaves_no_file = false;
  /// Naming a crash's frames takes tens of milliseconds.
  bool has_raw_stacks = false;
  std::optional<Interleaving> interleaving = {};
};

/// What CTest's verdict goes by.
struct Sightings {
  int exit_code = 0;
  /// Whether the output matches one of the PASS_, FAIL_ or SKIP_REGULAR_EXPRESSION.
  bool pass = false;
  bool fail = false;
  bool skip = false;
  /// Whether the verdict has gone by these, and not by the test's own ending.
  bool has_decided = false;

  /// For a test that took several processes.
  void add(const Sightings& more);
};

struct RunResult {
  Outcome outcome = {};
  /// When the test is a table: its rows, which the caller must now run.
  std::vector<RowChoice> rows = {};
  /// For a listing.
  std::optional<Listing> listing = {};
  /// Whether the executable's main is GoogleTest's own; known for a listing, and a fresh start.
  bool stock_main = false;
  /// Set once, when a suite turns out to need a fresh start for each test: why.
  std::string fresh_reason = {};
  /// The same, for a lesser short cut that cannot be taken.
  std::string slow_reason = {};
  Sightings seen = {};
  /// As OutcomeBuilder has them. They stay in the process that supervised the test.
  std::vector<std::string> schedule_notes = {};
};

/// The run of one of the rows that `table` announced in `result`.
Assignment row_assignment(const Assignment& table, const RunResult& result, std::size_t index);

/// What is known of a test before it runs. Its status is `failed`.
Outcome blank_outcome(const Suite& suite, const Assignment& assignment);
/// Gives a failed outcome the command that runs it again.
void add_rerun(Outcome& outcome, const Assignment& assignment);

/// Where an assignment's outcome goes. From now on a stale one with no name stands there, so a run
/// that is killed does not leave the earlier one.
class OutcomeFile {
 public:
  OutcomeFile(const Suite& suite, const Assignment& assignment);
  /// A test whose outcome cannot be written has failed.
  void save(Outcome& outcome);

 private:
  const Assignment& assignment_;
  std::optional<os::ReusedFile> file_;
  std::optional<std::string> problem_;
};
inline void save_outcome(Outcome& outcome, const Suite& suite, const Assignment& assignment) {
  OutcomeFile(suite, assignment).save(outcome);
}
std::string outcome_file_of(const Suite& suite, const Assignment& assignment);

/// A run that cannot replace a test's outcome, such as another user's, leaves an empty file of this
/// name in one of these folders. The outcome does not count while it is the older of the two.
std::string unsaved_note(const std::string& outcome_file);
std::vector<std::string> folders_for_unsaved(const Suite& suite);
inline constexpr std::string_view unsaved_prefix = ".assay-unsaved-";

void fields(Archive& archive, Interleaving& how);
void fields(Archive& archive, Assignment& assignment);
void fields(Archive& archive, RunResult& result);

}  // namespace assay::detail
