// One run of a property from its plan to its report: search, confirm, shrink, save.
#include "assay/property/check.hpp"

#include <algorithm>
#include <chrono>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "cases.hpp"
#include "report.hpp"
#include "sameness.hpp"
#include "shrinker.hpp"

namespace assay::detail {
namespace {

using std::chrono::milliseconds;

milliseconds time_since(Clock::time_point start) {
  return std::chrono::ceil<milliseconds>(Clock::now() - start);
}

void fail_with(std::vector<Failure> failures) {
  for (Failure& failure : failures) {
    name_stack(failure);
    fail(failure);
  }
}

/// Keeps the test's time limit in place of the supervisor, which would end the test with no input.
class TimeKeeper {
 public:
  explicit TimeKeeper(bool takes_over)
      : deadline_(current_deadline()), took_over_(takes_over && deadline_) {
    if (took_over_) set_timeout({});
  }
  /// What remains of the test gets the limit anew.
  ~TimeKeeper() {
    if (!took_over_) return;
    constexpr milliseconds unit(1'000'000);
    set_timeout((time_since(deadline_->at) + 2 * deadline_->limit) * unit.count() /
                scaled(unit).count());
  }
  TimeKeeper(const TimeKeeper&) = delete;
  TimeKeeper& operator=(const TimeKeeper&) = delete;

  milliseconds limit() const { return deadline_ ? deadline_->limit : milliseconds(); }
  milliseconds left() const { return deadline_ ? -time_since(deadline_->at) : milliseconds::max(); }

 private:
  std::optional<Deadline> deadline_;
  bool took_over_;
};

class Run final : public Judge {
 public:
  explicit Run(const Property& property)
      : property_(property),
        plan_(make_plan(property)),
        cases_(property, plan_),
        time_(cases_.isolates()) {}

  void run();

 private:
  std::optional<Trace> attempt(const Trace& script) override;
  void keep() override;
  bool is_spent() override;

  void conclude(const Outcome& searched);
  void investigate(Outcome searched);
  /// Replays `draws_` with its values shown.
  Outcome show(milliseconds limit);
  /// Whether the last search or replay, which failed, did so by a limit other than `case_timeout`.
  bool ran_out_of_time(const Outcome& outcome) const {
    return failures_in(outcome).front().kind == FailureKind::timeout && !cases_.case_timed_out();
  }
  void shrink_and_save();
  void save();
  void report();

  const Property& property_;
  const Plan plan_;
  Cases cases_;
  const TimeKeeper time_;
  PropertyRecord record_;

  // The failing case that is the best so far.
  std::size_t example_ = Property::no_example;
  std::vector<std::uint64_t> draws_;
  Outcome outcome_;
  std::string heading_;
  std::string remarks_;

  std::optional<SameFailure> same_;
  milliseconds attempt_limit_ = {};
  std::int64_t attempts_ = 0;
  Outcome last_attempt_;
};

void Run::run() {
  Outcome searched = cases_.search(time_.limit());
  const Ledger& ledger = cases_.ledger();
  record_.cases = ledger.cases;
  record_.discarded = ledger.discarded;
  record_.labels = ledger.labels.counts();
  for (const SavedCase& saved : plan_.saved) record_.regressions.push_back({saved.path});

  if (ledger.in_case && !failures_in(searched).empty()) {
    investigate(std::move(searched));
    report();
  } else {
    conclude(searched);
  }
}

/// For a search in which no case failed.
void Run::conclude(const Outcome& searched) {
  fmt::print("{}", searched.output);
  record(record_);
  fail_with(failures_in(searched));
  if (searched.status == Status::skipped) {
    skip(searched.skip_reason);
  } else if (cases_.ledger().in_case) {
    fail({.message = "the property stopped in a case that neither passed nor failed"});
  } else if (record_.discarded > plan_.discards) {
    fail({.message = fmt::format(
              "the property gave up after {}, with {} of {} passed\nGenerate valid inputs rather "
              "than assume them, or raise .discards.",
              counted(static_cast<std::uint64_t>(record_.discarded), "discard"), record_.cases,
              counted(static_cast<std::uint64_t>(plan_.cases), "case"))});
  }
}

Outcome Run::show(milliseconds limit) {
  Outcome outcome =
      cases_.replay({.script = script_of(draws_), .example = example_, .limit = limit});
  record_.input = cases_.ledger().log.shown();
  return outcome;
}

void Run::investigate(Outcome searched) {
  const Ledger& ledger = cases_.ledger();
  const CaseSource source = ledger.source;
  const std::size_t index = ledger.index;
  draws_ = ledger.tape.copy();
  outcome_ = std::move(searched);
  if (source == CaseSource::example) example_ = index;
  if (source == CaseSource::generated) ++record_.cases;
  heading_ = source == CaseSource::example      ? fmt::format("Example {}", index + 1)
             : source == CaseSource::regression ? "The regression " + plan_.saved[index].path
                                                : fmt::format("Case {}", record_.cases);

  if (ran_out_of_time(outcome_)) {
    // Only a replay shows the values, and it would hang again.
    outcome_.output = show(scaled(milliseconds(250))).output;
    heading_ += " was running at the time limit";
    remarks_ =
        "It is neither shrunk nor saved. To shrink a hang, give the property a .case_timeout.\n";
    return;
  }
  heading_ += " failed";
  if (source != CaseSource::generated && !cases_.isolates()) {
    record_.input = ledger.log.shown();
  } else if (Outcome again = show(time_.limit());
             failures_in(again).empty() || ran_out_of_time(again)) {
    remarks_ = fmt::format(
        "The failure did not recur {}, so it is neither shrunk nor saved. It depends on more than "
        "its input: on what earlier cases left behind, on timing, or on other randomness.\n",
        cases_.isolates() ? "in a fresh process" : "when the case ran again");
    return;
  } else {
    outcome_ = std::move(again);
  }
  if (source == CaseSource::regression)
    remarks_ = changed_input_notice(plan_.saved[index], record_.input);
  if (source == CaseSource::generated) shrink_and_save();
}

void Run::shrink_and_save() {
  const Ledger& ledger = cases_.ledger();
  same_.emplace(failures_in(outcome_).front());
  // An attempt that hangs is another failure, and must not use up the time of all the rest.
  attempt_limit_ = scaled(milliseconds(1000)) + 2 * plan_.case_timeout +
                   10 * milliseconds(static_cast<std::int64_t>(outcome_.duration_ms));
  draws_ = ledger.tape.copy();
  if (ledger.log.size < ReplayLog::capacity) draws_ = draws_in(shrink(ledger.log.trace(), *this));

  if (record_.shrinks > 0) {
    heading_ += fmt::format(", and was shrunk in {}",
                            counted(static_cast<std::uint64_t>(record_.shrinks), "step"));
  }
  Outcome last = show(attempt_limit_);
  const std::vector<Failure> failures = failures_in(last);
  if (!failures.empty() && same_->matches(failures.front())) {
    outcome_ = std::move(last);
  }
  if (!draws_.empty()) save();
}

std::optional<Trace> Run::attempt(const Trace& script) {
  ++attempts_;
  const milliseconds limit = std::clamp(time_.left(), milliseconds(1), attempt_limit_);
  last_attempt_ = cases_.replay({.script = script,
                                 .is_attempt = true,
                                 .check_leaks = same_->kind() == FailureKind::exit,
                                 .limit = limit});
  const std::vector<Failure> failures = failures_in(last_attempt_);
  if (failures.empty() || !same_->matches(failures.front())) return std::nullopt;
  if (ran_out_of_time(last_attempt_)) return std::nullopt;
  return cases_.ledger().log.trace();
}

void Run::keep() {
  ++record_.shrinks;
  outcome_ = std::move(last_attempt_);
}

bool Run::is_spent() {
  // Where the supervisor keeps the limit, the report must be made before it.
  const milliseconds margin = cases_.isolates() ? milliseconds() : time_.limit() / 10;
  if (attempts_ < plan_.shrinks && time_.left() > margin) return false;
  remarks_ =
      fmt::format("Shrinking stopped {}, so a simpler input may fail too.\n",
                  attempts_ < plan_.shrinks
                      ? "at the time limit"
                      : "after " + counted(static_cast<std::uint64_t>(attempts_), "attempt"));
  return true;
}

void Run::save() {
  if (plan_.folder.empty()) {
    remarks_ += "Not saved: no CMake function of Assay's declared this executable.\n";
    return;
  }
  const Regression regression{draws_, input_lines(record_.input)};
  try {
    const std::string path =
        package_relative(save_regression(regression, plan_.folder, plan_.slug), plan_.package);
    record_.regressions.push_back({path, format_regression(regression)});
    remarks_ += fmt::format("Saved as {}, to run first from now on.\n", path);
  } catch (const Error& problem) {
    record_.regressions.push_back(
        {package_relative(fmt::format("{}/{}", plan_.folder, plan_.slug), plan_.package),
         format_regression(regression)});
    remarks_ += fmt::format("Not saved: {}\n", problem.what());
  }
}

void Run::report() {
  fmt::print("{}", outcome_.output);
  record(record_);
  for (const std::string& text : outcome_.notes) note(text);
  if (PropertyRunner* const watcher = PropertyRunner::installed()) {
    for (const std::string& value : record_.input) watcher->show_input(value);
  }

  std::vector<Failure> failures = failures_in(outcome_);
  std::string& message = failures.front().message;
  // A Report has only the message. Everywhere else the seed is printed after it.
  if (property_.parameters.empty()) remarks_ += fmt::format("The seed was {}.", plan_.run_seed);
  const std::string input = describe_input(record_.input, property_.parts, property_.parameters);
  message = trim(fmt::format("{}\n\n{}:\n{}{}", trim(message), heading_, input, remarks_));
  fail_with(std::move(failures));
}

}  // namespace

void check(const Property& property) {
  try {
    if (property.timeout.given) set_timeout(milliseconds(property.timeout.value));
    Run(property).run();
  } catch (const MalformedRegression& problem) {
    fail({.message = problem.what(), .file = problem.file, .line = problem.line_number});
  } catch (const Error& problem) {
    fail({.message = problem.what(),
          .file = property.position.file,
          .line = property.position.line});
  }
}

}  // namespace assay::detail
