#include "fuzz_result.hpp"

#include <algorithm>

#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/endings.hpp"

namespace assay::detail {
namespace {

/// Of a failure that the user's own build does not show.
std::string what_it_needs(const Failure& failure) {
  const std::string_view message = failure.message;
  const std::string_view sanitizer = message.substr(0, message.find(':'));
  if (sanitizer.ends_with("Sanitizer")) {
    return fmt::format("It needs {} (-fsanitize={}) to fail, so it passes in your own build.",
                       sanitizer, sanitizer.starts_with("Undefined") ? "undefined" : "address");
  }
  if (failure.kind == FailureKind::timeout) {
    return "It passes in your own build, which is faster. To keep it from getting slower, give the "
           "property a .case_timeout.";
  }
  if (failure.kind == FailureKind::memory)
    return "It passes in your own build, which needs less memory.";
  return "It passes in your own build, so it needs the sanitizers or the optimisation of `assay "
         "fuzz`.";
}

}  // namespace

std::optional<FuzzResult::Saved> FuzzResult::add_turn(Outcome turn,
                                                      const std::optional<TurnAccount>& account,
                                                      bool was_interrupted) {
  const TurnAccount told = account.value_or(TurnAccount());
  total_.cases += told.cases;
  total_.discarded += told.discarded;
  total_.processor_ms += told.processor_ms;
  total_.edges = std::max(total_.edges, told.edges);
  total_.inputs = told.inputs > 0 ? told.inputs : total_.inputs;
  total_.slowest_case_ms = std::max(total_.slowest_case_ms, told.slowest_case_ms);
  total_.has_read_seeds = total_.has_read_seeds || told.has_read_seeds;
  for (const std::string_view line : lines(told.notices)) notices_.emplace(line);
  outcome_.duration_ms += turn.duration_ms;
  outcome_.job = turn.job;

  std::vector<Failure> failures = take_failures(turn);
  if (was_interrupted) {
    std::erase_if(failures, is_interruption);
  } else if (failures.empty() && is_bad(turn.status)) {
    failures.push_back({.message = "a turn of fuzzing failed, and gave no reason"});
  }
  // A failure that is not the search's, as in a tear-down, would come in every turn.
  can_go_on_ = can_go_on_ && told.is_whole && (failures.empty() || turn.property.has_value());
  if (turn.status == Status::skipped) {
    outcome_.status = Status::skipped;
    outcome_.skip_reason = turn.skip_reason;
    can_go_on_ = false;
  }
  if (failures.empty()) return std::nullopt;

  const std::size_t first = outcome_.failures.size();
  for (Failure& failure : failures) {
    const auto is_same = [&](const Failure& known) {
      return known.message == failure.message && known.line == failure.line;
    };
    if (std::ranges::none_of(outcome_.failures, is_same))
      outcome_.failures.push_back(std::move(failure));
  }
  std::ranges::move(turn.notes, std::back_inserter(outcome_.notes));
  outcome_.output += turn.output;
  outcome_.seed = turn.seed;
  if (!turn.property || first == outcome_.failures.size()) return std::nullopt;
  if (record_.input.empty()) {
    record_.input = turn.property->input;
    record_.shrinks = turn.property->shrinks;
  }
  std::optional<Saved> saved;
  for (RegressionRecord& regression : turn.property->regressions) {
    if (regression.content) saved = {regression.path, *regression.content, first};
    if (std::ranges::count(record_.regressions, regression.path, &RegressionRecord::path) == 0)
      record_.regressions.push_back(std::move(regression));
  }
  // One that the search has found, and not saved, is only to be had from the search.
  const FailureKind kind = outcome_.failures[first].kind;
  if (saved || told.cases > 0 || kind == FailureKind::sanitizer || kind == FailureKind::memory)
    ++only_here_;
  return saved;
}

void FuzzResult::add_replay(const Saved& saved, const std::optional<Outcome>& replay) {
  Failure& failure = outcome_.failures[saved.failure];
  std::string line =
      "In your own build it fails only when memory runs out, so give its target a MEMORY_LIMIT.";
  if (replay && replay->status == Status::failed) {
    const bool is_late =
        !replay->failures.empty() && replay->failures.front().kind == FailureKind::timeout;
    line = is_late ? fmt::format("In your own build it was ended too, after {}.",
                                 duration_text(replay->duration_ms))
                   : "It fails in your own build too.";
    --only_here_;
  } else if (replay) {
    line = what_it_needs(failure);
  }
  failure.message += "\n" + line;
}

Outcome FuzzResult::finish(bool was_interrupted) && {
  const bool was_skipped = outcome_.status == Status::skipped;
  if (outcome_.failures.empty() && !was_skipped && !was_interrupted && total_.cases == 0) {
    fail_outcome(outcome_,
                 total_.discarded > 0
                     ? fmt::format("the property gave up after {}, with no case passed\nGenerate "
                                   "valid inputs rather than assume them.",
                                   counted(static_cast<std::uint64_t>(total_.discarded), "discard"))
                     : "the test ran no case of a property, so nothing was fuzzed");
  }
  record_.cases = total_.cases;
  record_.discarded = total_.discarded;
  record_.notices =
      fmt::format("{} in {}, by {}\n", counted(static_cast<std::uint64_t>(total_.edges), "edge"),
                  duration_text(outcome_.duration_ms),
                  counted(static_cast<std::uint64_t>(total_.inputs), "kept input"));
  for (const std::string& line : notices_) {
    // A report shows a property's notices only beside a pass.
    outcome_.failures.empty() ? void(record_.notices += line + "\n")
                              : outcome_.notes.push_back(line);
  }
  outcome_.property = std::move(record_);
  if (!outcome_.failures.empty()) {
    outcome_.status = Status::failed;
  } else if (was_interrupted && !was_skipped) {
    outcome_.status = Status::stale;
    outcome_.failures = {
        {.message = fmt::format("the run was cut short, after {} with no failure",
                                counted(static_cast<std::uint64_t>(total_.cases), "case"))}};
  } else if (!was_skipped) {
    outcome_.status = Status::passed;
  }
  return std::move(outcome_);
}

}  // namespace assay::detail
