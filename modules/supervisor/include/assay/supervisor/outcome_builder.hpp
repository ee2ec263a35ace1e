// Turns a test's events into its outcome. It starts no process and reads no clock of its own.
#pragma once

#include <map>
#include <optional>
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

class OutcomeBuilder final : public EventSink {
 public:
  /// `outcome` has the name, and whatever else is known beforehand.
  OutcomeBuilder(Outcome outcome, Clock::time_point start, std::chrono::milliseconds limit);

  void apply(Event event, Clock::time_point at, std::string_view payload);
  void write(Event event, std::string_view payload = {}) override {
    apply(event, Clock::now(), payload);
  }

  /// Adds a failure to the innermost running subtest, or to the test.
  void fail(Failure failure);
  /// Ends the subtests still running, and gives every verdict. Call it once, last.
  Outcome finish(Clock::time_point at);

  std::optional<Deadline> deadline() const { return limits_.deadline(); }
  bool has_failure() const { return has_failure_; }
  bool is_skipped() const { return open_.front().skipped; }
  /// The innermost running subtest, as "/outer/inner"; empty when there is none.
  std::string running_subtest() const;

  // What the process has told so far, beside its outcome.
  std::optional<Clock::time_point> started;
  std::optional<Clock::time_point> ended;
  bool finished = false;
  bool status_withheld = false;
  std::optional<LastWords> last_words;
  std::vector<RowChoice> rows;
  std::optional<std::string> listing;
  std::string not_warm;

 private:
  struct Open {
    Outcome outcome;
    Clock::time_point start;
    bool skipped = false;
    std::map<std::uint64_t, std::string> notes = {};
  };
  void erase_assertions();
  void set_note(std::uint64_t id, std::string_view text);
  void end_limit(Clock::time_point at);
  Outcome close(Clock::time_point at);
  void leave(Clock::time_point at);

  std::vector<Open> open_;  ///< The test, then each running subtest.
  LimitStack limits_;
  bool has_failure_ = false;
  std::size_t failures_before_start_ = 0;
};

/// Each crash in a subtest costs another run of its test.
inline constexpr std::size_t most_omitted_subtests = 100;

}  // namespace assay::detail
