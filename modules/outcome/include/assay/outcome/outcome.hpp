// All that is known of one run of one test. Its JSON is a stored format: fields may be added, but
// none renamed or given another meaning without a new `outcome_format`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

class Archive;

inline constexpr int outcome_format = 1;

/// A test ends in one of the first three; reports add the others.
enum class Status { passed, failed, skipped, disabled, flaky, stale };
enum class FailureKind {
  assertion,
  snapshot,
  exception,
  crash,
  exit,
  timeout,
  memory,
  error,
  sanitizer,
  deadlock
};

std::string_view name_of(Status status);
std::string_view name_of(FailureKind kind);
/// Whether a test with this status makes its run fail.
inline bool is_bad(Status status) { return status == Status::failed || status == Status::stale; }

struct Failure {
  FailureKind kind = FailureKind::error;
  std::string message = {};  ///< Its first line is the summary.
  std::string file = {};
  int line = 0;
  std::optional<std::string> expected = {};  ///< For reading: a long value may be cut.
  std::optional<std::string> actual = {};
  std::string diff = {};                ///< A unified diff, with no colour.
  std::vector<std::string> stack = {};  ///< A line a frame, innermost first.
};

/// One snapshot that a test checked.
struct SnapshotRecord {
  enum class Form { file, in_source, transcript };
  enum class State { matched, different, missing };

  Form form = Form::file;
  State state = State::matched;
  std::string path = {};  ///< The file that holds it; relative to the package when inside it.
  int line = 0;           ///< In a source: where the call is.
  int ordinal = 0;        ///< In a source: tells the calls on one line apart.
  std::string call = {};  ///< In a source: what else identifies the call.
  std::string source_hash = {};              ///< Of the file as it was when the test saw it.
  std::optional<std::string> expected = {};  ///< Whole; kept where no file holds just that.
  std::optional<std::string> actual = {};    ///< Whole; kept where an update may need it.
};

struct RegressionRecord {
  std::string path = {};  ///< Relative to the package when inside it.
  /// The text of a new one, so that it can be saved on another machine.
  std::optional<std::string> content = {};
};

struct PropertyRecord {
  std::int64_t cases = 0;
  std::int64_t discarded = 0;
  std::int64_t shrinks = 0;
  std::map<std::string, std::int64_t> labels = {};
  std::vector<std::string> input = {};
  std::vector<RegressionRecord> regressions = {};  ///< Those replayed, and any found.
  std::string notices = {};  ///< Lines on regressions that passed, but not as they were saved.
};

/// The runs of a repeated test that failed in one way.
struct DistinctFailure {
  std::int64_t count = 0;
  /// These are of the first such run. `part` is the row or subtest, if it was one that failed.
  std::string part = {};
  std::string seed = {};
  Failure failure = {};
};

struct RepeatRecord {
  std::int64_t runs = 0;
  std::int64_t failed = 0;
  std::vector<DistinctFailure> distinct = {};  ///< In the order in which they were first seen.
};

/// What `assay interleave` has tried.
struct ScheduleRecord {
  std::int64_t count = 0;
  bool ran_out_of_time = false;
  std::string code = {};  ///< Of the schedule that failed, as --replay takes it.
};

struct Outcome {
  std::string name = {};
  std::string module = {};
  std::string kind = {};  ///< unit, property, integration, program, benchmark or ctest.
  Status status = Status::failed;
  std::string skip_reason = {};
  double duration_ms = 0;
  std::string seed = {};  ///< Empty unless the test used it.
  std::int64_t peak_memory_bytes = 0;
  std::vector<std::string> notes = {};
  std::vector<Failure> failures = {};
  std::optional<PropertyRecord> property = {};
  std::optional<ScheduleRecord> schedules = {};
  std::vector<SnapshotRecord> snapshots = {};
  std::vector<Outcome> children = {};  ///< Rows and subtests, with their full names.

  std::string suite = {};  ///< The id of the declaration that it came from.
  std::string file = {};   ///< Where the test is defined.
  int line = 0;
  std::string output = {};               ///< Both streams; the middle of a long one is cut.
  std::vector<std::string> strays = {};  ///< Processes that outlived it and had to be ended.
  std::string rerun = {};                ///< For a failure: a shell command that runs it again.
  double started_ms = 0;                 ///< Since the Unix epoch.
  int job = 0;                           ///< Which of a run's jobs ran it, from 1.
  std::vector<Outcome> attempts = {};    ///< Earlier attempts, when it was retried or repeated.
  std::optional<RepeatRecord> repeats = {};
};

/// Fails a test for something that went wrong around it, at the place where it is defined.
void fail_outcome(Outcome& outcome, std::string message);

void fields(Archive& archive, Failure& failure);
void fields(Archive& archive, SnapshotRecord& snapshot);
void fields(Archive& archive, RegressionRecord& regression);
void fields(Archive& archive, PropertyRecord& property);
void fields(Archive& archive, DistinctFailure& distinct);
void fields(Archive& archive, RepeatRecord& repeats);
void fields(Archive& archive, ScheduleRecord& schedules);
void fields(Archive& archive, Outcome& outcome);

}  // namespace assay::detail
