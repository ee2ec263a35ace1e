#include "investigation.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "sameness.hpp"
#include "shrinker.hpp"

namespace assay::detail {
namespace {

using std::chrono::milliseconds;

/// For running again what gave `result`. A run that hangs instead must not use up all the time.
milliseconds limit_for_repeating(const CaseResult& result, const Plan& plan) {
  return scaled(milliseconds(1000)) + 2 * plan.case_timeout +
         10 * milliseconds(static_cast<std::int64_t>(result.outcome.duration_ms));
}

class Investigation final : public Judge {
 public:
  Investigation(const Search& search, Cases& cases, const Plan& plan, const TimeKeeper& time)
      : search_(search), cases_(cases), plan_(plan), time_(time), found_{search.result} {}

  Counterexample run();

 private:
  /// Replays `draws`, and takes the values that they give as the input.
  CaseResult show(const std::vector<std::uint64_t>& draws, milliseconds limit);
  /// Reports the search's own case, which a replay would not finish.
  void leave_as_it_is(std::string_view why);
  bool search_ends_alike();
  bool recurs_without_threads();
  bool depends_on_earlier_cases();
  void shrink_found();

  std::optional<Trace> attempt(const Trace& script) override;
  void keep() override;
  bool is_spent() override;

  const Search& search_;
  Cases& cases_;
  const Plan& plan_;
  const TimeKeeper& time_;
  Counterexample found_;

  std::optional<SameFailure> same_;
  Venue venue_ = {};  ///< In which the failure was confirmed.
  milliseconds attempt_limit_ = {};
  std::int64_t attempts_ = 0;
  CaseResult last_attempt_;
};

Counterexample Investigation::run() {
  const bool is_generated = search_.progress.source == CaseSource::generated;
  if (search_.result.out_of_time) {
    leave_as_it_is("To shrink a hang, give the property a .case_timeout.");
  } else if (cases_.lost_threads() && !recurs_without_threads()) {
    leave_as_it_is(
        "The failure cut this process off from its other threads or children, and may depend on "
        "them. To shrink it, start them in the body or in a fixture's SetUp.");
  } else if (!is_generated && cases_.venue() != Venue::fork) {
    found_.input = cases_.log().shown();
  } else if (CaseResult again = show(search_.draws, time_.limit());
             !again.falsifies() || depends_on_earlier_cases()) {
    found_.remarks = fmt::format(
        "The failure did not recur {}, so it is neither shrunk nor saved. It depends on more than "
        "its input: on what earlier cases left behind, on timing, or on other randomness.\n",
        cases_.venue() == Venue::fork ? "in a fresh process" : "in the same way");
  } else {
    found_.result = std::move(again);
    if (is_generated) shrink_found();
  }
  return std::move(found_);
}

CaseResult Investigation::show(const std::vector<std::uint64_t>& draws, milliseconds limit) {
  const bool is_example = search_.progress.source == CaseSource::example;
  CaseResult result =
      cases_.replay({.script = script_of(draws),
                     .example = is_example ? search_.progress.index : Property::no_example,
                     .limit = limit});
  found_.input = cases_.log().shown();
  return result;
}

void Investigation::leave_as_it_is(std::string_view why) {
  const CaseResult shown = show(search_.draws, scaled(milliseconds(250)));
  if (!cases_.lost_threads()) found_.result.outcome.output = shown.outcome.output;
  found_.remarks = fmt::format("It is neither shrunk nor saved. {}\n", why);
}

bool Investigation::search_ends_alike() {
  const Search again = cases_.search(limit_for_repeating(search_.result, plan_));
  return again.result.falsifies() && again.progress == search_.progress &&
         again.result.failures.front().kind == search_.result.failures.front().kind;
}

// Cases that need the lost threads all fail or hang now, and would shrink to nonsense. They do not
// if the search, made again, passes the same cases first.
bool Investigation::recurs_without_threads() {
  const bool hung = search_.result.failures.front().kind == FailureKind::timeout;
  return !(hung && search_.progress.passed == 0) && search_ends_alike();
}

// In the process of the search, what earlier cases left behind may now fail any input.
bool Investigation::depends_on_earlier_cases() {
  if (cases_.venue() != Venue::beside_threads) return false;
  return !search_ends_alike() || !show(search_.draws, time_.limit()).falsifies();
}

void Investigation::shrink_found() {
  same_.emplace(found_.result.failures.front());
  venue_ = cases_.venue();
  attempt_limit_ = limit_for_repeating(found_.result, plan_);
  const ReplayLog& log = cases_.log();
  found_.draws_to_save = log.is_full() ? search_.draws : draws_in(shrink(log.trace(), *this));
  CaseResult last = show(found_.draws_to_save, attempt_limit_);
  if (last.falsifies() && same_->matches(last.failures.front())) found_.result = std::move(last);
}

std::optional<Trace> Investigation::attempt(const Trace& script) {
  ++attempts_;
  last_attempt_ =
      cases_.replay({.script = script,
                     .is_attempt = true,
                     .check_leaks = same_->kind() == FailureKind::exit,
                     .limit = std::clamp(time_.left(), milliseconds(1), attempt_limit_)});
  if (!last_attempt_.falsifies() || !same_->matches(last_attempt_.failures.front())) {
    return std::nullopt;
  }
  return cases_.log().trace();
}

void Investigation::keep() {
  ++found_.shrinks;
  found_.result = std::move(last_attempt_);
}

bool Investigation::is_spent() {
  const auto stop = [&](const std::string& when) {
    found_.remarks = fmt::format("Shrinking stopped {}, so a simpler input may fail too.\n", when);
    return true;
  };
  if (attempts_ >= plan_.shrinks) {
    return stop("after " + counted(static_cast<std::uint64_t>(attempts_), "attempt"));
  }
  if (time_.is_up()) return stop("at the time limit");
  return cases_.venue() != venue_ && stop("when an attempt ended this process's other threads");
}

}  // namespace

Counterexample investigate(const Search& search, Cases& cases, const Plan& plan,
                           const TimeKeeper& time) {
  return Investigation(search, cases, plan, time).run();
}

}  // namespace assay::detail
