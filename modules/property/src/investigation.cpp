#include "investigation.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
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

/// How a new process hands back a Counterexample.
struct Answer {
  std::size_t size;
  std::array<char, std::size_t{128} << 20> bytes;
};

bool shows_at_exit(const Failure& failure) {
  return failure.kind == FailureKind::exit || is_leak(failure);
}

class Investigation final : public Judge {
 public:
  /// `is_fresh`: no case has run in this process.
  Investigation(const Search& search, Cases& cases, const Plan& plan, const TimeKeeper& time,
                bool is_fresh)
      : cases_(cases), plan_(plan), time_(time), is_fresh_(is_fresh), found_{search} {}

  Counterexample run();

 private:
  /// Replays `draws`, and takes the values that they give as the input.
  CaseResult show(const std::vector<std::uint64_t>& draws, milliseconds limit);
  bool depends_on_earlier_cases();
  void shrink_found();

  std::optional<Trace> attempt(const Trace& script) override;
  void keep() override;
  bool is_spent() override;

  Cases& cases_;
  const Plan& plan_;
  const TimeKeeper& time_;
  bool is_fresh_;
  Counterexample found_;
  Search& search_ = found_.search;

  std::optional<SameFailure> same_;
  milliseconds attempt_limit_ = {};
  std::int64_t attempts_ = 0;
  CaseResult last_attempt_;
};

Counterexample Investigation::run() {
  // Asking LeakSanitizer after each case is too slow to do before a leak is known.
  if (search_.progress.finished) search_ = cases_.search_again(time_.limit(), true);
  found_.result = search_.result;
  if (search_.result.failures.empty()) return std::move(found_);
  if (search_.result.out_of_time) {
    found_.result.outcome.output = show(search_.draws, scaled(milliseconds(250))).outcome.output;
    found_.is_replayed = true;
    found_.remarks =
        "It is neither shrunk nor saved. To shrink a hang, give the property a .case_timeout.\n";
  } else if (CaseResult again = show(search_.draws, time_.limit());
             !again.falsifies() || depends_on_earlier_cases()) {
    found_.remarks = fmt::format(
        "The failure did not recur {}, so it is neither shrunk nor saved. It depends on more than "
        "its input: on what earlier cases left behind, on timing, or on other randomness.\n",
        is_fresh_ ? "in a fresh process" : "in the same way");
  } else {
    found_.result = std::move(again);
    found_.is_replayed = true;
    if (search_.progress.source == CaseSource::generated) shrink_found();
  }
  return std::move(found_);
}

CaseResult Investigation::show(const std::vector<std::uint64_t>& draws, milliseconds limit) {
  const bool is_example = search_.progress.source == CaseSource::example;
  CaseResult result =
      cases_.replay({.script = script_of(draws),
                     .example = is_example ? search_.progress.index : Property::no_example,
                     .checks_leaks = shows_at_exit(search_.result.failures.front()),
                     .limit = limit});
  found_.input = cases_.log().shown();
  found_.places = cases_.log().places();
  return result;
}

// They do not if the search, made again, passes the same cases first.
bool Investigation::depends_on_earlier_cases() {
  if (cases_.stays_here() || (is_fresh_ && !cases_.replayed_here())) return false;
  const Search again = cases_.search_again(limit_for_repeating(search_.result, plan_), false);
  const bool ends_alike =
      again.result.falsifies() && again.progress == search_.progress &&
      again.result.failures.front().kind == search_.result.failures.front().kind;
  const bool recurs = show(search_.draws, time_.limit()).falsifies();
  return !shows_at_exit(search_.result.failures.front()) && !(ends_alike && recurs);
}

void Investigation::shrink_found() {
  same_.emplace(found_.result.failures.front());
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
                     .checks_leaks = shows_at_exit(found_.result.failures.front()),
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
  return time_.is_up() && stop("at the time limit");
}

}  // namespace

void fields(Archive& archive, Counterexample& found) {
  archive.field("search", found.search);
  archive.field("result", found.result);
  archive.field("is_replayed", found.is_replayed);
  archive.field("input", found.input);
  archive.field("places", found.places);
  archive.field("shrinks", found.shrinks);
  archive.field("draws_to_save", found.draws_to_save);
  archive.field("remarks", found.remarks);
}

Counterexample investigate_from_here(const Search& search, Cases& cases, const Plan& plan,
                                     const TimeKeeper& time) {
  return Investigation(search, cases, plan, time, true).run();
}

Investigator::Investigator(Cases& cases, const Plan& plan)
    : cases_(cases),
      plan_(plan),
      serve_([this](std::string_view input, char* slate) {
        const TimeKeeper time;
        const std::string answer =
            to_binary(investigate_from_here(from_binary<Search>(input), cases_, plan_, time));
        if (answer.size() > sizeof(Answer::bytes)) return;
        auto& left = *reinterpret_cast<Answer*>(slate);
        left.size = answer.copy(left.bytes.data(), answer.size());
      }),
      isolator_(serve_, sizeof(Answer)) {}

Counterexample Investigator::investigate(const Search& search, const TimeKeeper& time) {
  if (!search.is_recalled && (is_debugged() || PropertyRunner::installed() != nullptr)) {
    cases_.stay_here();
  } else if (!search.is_recalled) {
    auto& answer = *reinterpret_cast<Answer*>(isolator_.slate());
    isolator_.run_afresh(to_binary(search), {.limit = time.limit(), .checks_exit = false});
    if (answer.size > 0) return from_binary<Counterexample>({answer.bytes.data(), answer.size});
  }
  return Investigation(search, cases_, plan_, time, search.is_recalled).run();
}

}  // namespace assay::detail
