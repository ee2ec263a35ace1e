// Turns a test's events into its outcome. It starts no process and reads no clock of its own.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/supervisor/limits.hpp"

namespace assay::detail {

/// What a process said as it died.
struct LastWords {
  int signal = 0;  ///< 0: a sanitizer ended it.
  std::string trace;
  Clock::time_point at;
};

/// What one process made of a test.
struct Attempt {
  Outcome outcome = {};
  /// The part in which the process ended, if that was in one.
  std::optional<EndedPart> fatal_part = {};
  /// Whether `outcome` lacks that part, whose end is for the test's own code to judge.
  bool fatal_part_is_apart = false;
  /// The paths of the ended parts that it came to.
  std::set<std::string> recalled = {};
};

class OutcomeBuilder : public EventSink {
 public:
  /// `outcome` has the name, and whatever else is known beforehand.
  OutcomeBuilder(Outcome outcome, Clock::time_point start, std::chrono::milliseconds limit);

  void apply(Event event, Clock::time_point at, std::string_view payload);
  void write(Event event, std::string_view payload = {}) override {
    apply(event, Clock::now(), payload);
  }

  /// Adds a failure to the innermost running part, or to the test.
  void fail(Failure failure);
  /// The process is being ended: whatever it still says, it has not got any further.
  void freeze() { is_frozen_ = true; }
  /// Ends the parts still running, and gives every verdict. Call it once, last.
  Attempt finish(Clock::time_point at);

  std::optional<Deadline> deadline() const { return limits_.deadline(); }
  /// In what counts for the test. With `besides`, of any other kind.
  bool has_failure(std::optional<FailureKind> besides = {}) const;
  bool is_skipped() const { return open_.front().skipped; }
  bool is_in_apart() const;

  // What the process has told so far, beside its outcome.
  std::optional<Clock::time_point> started;
  std::optional<Clock::time_point> ended;
  bool failed_before_end = false;
  bool finished = false;
  bool withholds_snapshots = false;
  std::optional<LastWords> last_words;
  std::vector<RowChoice> rows;
  std::optional<std::string> listing;
  std::string not_warm;
  std::string slow;
  /// An empty one stands where a failure came.
  std::vector<std::string> schedule_notes;

 private:
  struct Open {
    Outcome outcome;
    Clock::time_point start;
    std::string path = {};
    bool is_apart = false;
    bool skipped = false;
    std::map<std::uint64_t, std::string> notes = {};
  };
  void erase_assertions();
  void set_note(std::uint64_t id, std::string_view text);
  void end_limit(Clock::time_point at);
  static Outcome close(Open innermost, Clock::time_point at);
  void leave(Clock::time_point at);

  std::vector<Open> open_;  ///< The test, then each running part.
  LimitStack limits_;
  std::set<std::string> recalled_;
  bool is_frozen_ = false;
  std::size_t failures_before_start_ = 0;
};

}  // namespace assay::detail
