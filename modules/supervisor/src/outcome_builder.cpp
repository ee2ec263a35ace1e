#include "assay/supervisor/outcome_builder.hpp"

#include <algorithm>
#include <map>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/stack.hpp"

namespace assay::detail {
namespace {

std::pair<std::uint64_t, std::string_view> number_and_text(std::string_view payload) {
  const std::size_t line_end = payload.find('\n');
  return {parse_unsigned(payload.substr(0, line_end)).value_or(0), payload.substr(line_end + 1)};
}

bool fails_besides(const Outcome& outcome, std::optional<FailureKind> besides) {
  return std::ranges::any_of(outcome.failures,
                             [&](const Failure& failure) { return failure.kind != besides; }) ||
         std::ranges::any_of(outcome.children,
                             [&](const Outcome& child) { return fails_besides(child, besides); });
}

}  // namespace

OutcomeBuilder::OutcomeBuilder(Outcome outcome, Clock::time_point start,
                               std::chrono::milliseconds limit)
    : limits_(start, limit) {
  open_.push_back({std::move(outcome), start});
}

void OutcomeBuilder::apply(Event event, Clock::time_point at, std::string_view payload) try {
  Outcome& current = open_.back().outcome;
  if (is_frozen_ && event != Event::failure && event != Event::note && event != Event::seed &&
      event != Event::last_words) {
    return;
  }
  switch (event) {
    case Event::request:
      break;
    case Event::running:
      finished = false;
      break;
    case Event::started: {
      if (started && !ended) break;
      if (current.file.empty() && !payload.empty()) {
        Place place = from_binary<Place>(payload);
        current.file = std::move(place.file);
        current.line = place.line;
      }
      failures_before_start_ = current.failures.size();
      started = at;
      ended.reset();
      limits_.push(at);
      break;
    }
    case Event::ended:
      ended = at;
      end_limit(at);
      failed_before_end = has_failure();
      break;
    case Event::finished:
      finished = true;
      break;
    case Event::withheld:
      withholds_snapshots = true;
      break;
    case Event::failure:
      fail(from_binary<Failure>(payload));
      if (!schedule_notes.empty()) schedule_notes.emplace_back();
      break;
    case Event::erased:
      erase_assertions();
      break;
    case Event::skip:
      if (!std::exchange(open_.back().skipped, true)) current.skip_reason = payload;
      break;
    case Event::note: {
      const auto [id, text] = number_and_text(payload);
      set_note(id, text);
      break;
    }
    case Event::snapshot:
      current.snapshots.push_back(from_binary<SnapshotRecord>(payload));
      break;
    case Event::property:
      current.property = from_binary<PropertyRecord>(payload);
      break;
    case Event::seed:
      open_.front().outcome.seed = payload;
      break;
    case Event::limit:
      limits_.set(std::chrono::milliseconds(parse_unsigned(payload).value_or(0)));
      break;
    case Event::enter: {
      auto [place, path, is_apart] = from_binary<PartStart>(payload);
      Outcome child{.name = is_apart ? place.name : current.name + "/" + place.name,
                    .module = current.module,
                    .kind = current.kind,
                    .file = std::move(place.file),
                    .line = place.line};
      open_.push_back({std::move(child), at, std::move(path), is_apart});
      limits_.push(at);
      break;
    }
    case Event::leave:
      end_limit(at);
      leave(at);
      break;
    case Event::recalled: {
      EndedPart part = from_binary<EndedPart>(payload);
      current = std::move(part.outcome);
      recalled_.insert(std::move(part.path));
      break;
    }
    case Event::rows:
      rows = from_binary<std::vector<RowChoice>>(payload);
      break;
    case Event::listing:
      listing = payload;
      break;
    case Event::last_words: {
      const auto [signal, trace] = number_and_text(payload);
      if (!last_words) {
        last_words = {static_cast<int>(signal), std::string(trace), at};
      } else if (trace.starts_with(thread_heading)) {
        last_words->trace += trace;
      }
      freeze();
      break;
    }
    case Event::not_warm:
      not_warm = payload;
      break;
    case Event::slow:
      slow = payload;
      break;
    case Event::schedule:
      schedule_notes.emplace_back(payload);
      break;
  }
} catch (const Error&) {
  fail({.kind = FailureKind::crash,
        .message = "the test overwrote the memory that it reports its results in"});
}

void OutcomeBuilder::fail(Failure failure) {
  Outcome& current = open_.back().outcome;
  if (failure.file.empty()) {
    failure.file = current.file;
    failure.line = current.line;
  }
  current.failures.push_back(std::move(failure));
}

bool OutcomeBuilder::has_failure(std::optional<FailureKind> besides) const {
  return std::any_of(open_.begin(), std::ranges::find(open_, true, &Open::is_apart),
                     [&](const Open& open) { return fails_besides(open.outcome, besides); });
}

bool OutcomeBuilder::is_in_apart() const { return std::ranges::any_of(open_, &Open::is_apart); }

void OutcomeBuilder::erase_assertions() {
  if (open_.size() > 1 || !started || ended) return;
  Outcome& test = open_.front().outcome;
  const auto own = test.failures.begin() + static_cast<std::ptrdiff_t>(failures_before_start_);
  const auto is_assertion = [](const Failure& one) { return one.kind == FailureKind::assertion; };
  test.failures.erase(std::remove_if(own, test.failures.end(), is_assertion), test.failures.end());
}

void OutcomeBuilder::set_note(std::uint64_t id, std::string_view text) {
  const auto has_it = [&](const Open& open) { return open.notes.contains(id); };
  const auto holder = std::ranges::find_if(open_, has_it);
  auto& notes = (holder != open_.end() ? *holder : open_.back()).notes;
  if (text.empty()) {
    notes.erase(id);
  } else {
    notes[id] = text;
  }
}

void OutcomeBuilder::end_limit(Clock::time_point at) {
  // Running late is a failure even when the supervisor did not look in time to stop it.
  const auto due = limits_.deadline();
  const auto& failures = open_.back().outcome.failures;
  if (due && at > due->at &&
      std::ranges::count(failures, FailureKind::timeout, &Failure::kind) == 0) {
    fail(timeout_failure(due->limit));
  }
  limits_.pop(at);
}

Outcome OutcomeBuilder::close(Open innermost, Clock::time_point at) {
  Outcome outcome = std::move(innermost.outcome);
  outcome.duration_ms = milliseconds_in(at - innermost.start);
  if (!outcome.failures.empty() || any_failed(outcome.children)) {
    outcome.status = Status::failed;
    for (auto& [id, text] : innermost.notes) outcome.notes.push_back(std::move(text));
  } else {
    outcome.status = innermost.skipped ? Status::skipped : Status::passed;
    outcome.notes.clear();
  }
  if (outcome.status != Status::skipped) outcome.skip_reason.clear();
  return outcome;
}

void OutcomeBuilder::leave(Clock::time_point at) {
  if (open_.size() == 1) return;
  Open part = std::move(open_.back());
  open_.pop_back();
  if (!part.is_apart) open_.back().outcome.children.push_back(close(std::move(part), at));
}

Attempt OutcomeBuilder::finish(Clock::time_point at) {
  Attempt attempt{.fatal_part_is_apart = is_in_apart(), .recalled = std::move(recalled_)};
  if (open_.size() > 1 && open_.back().outcome.failures.empty()) {
    fail({.message = "the subtest never returned"});
  }
  while (open_.size() > 1) {
    if (!attempt.fatal_part && !open_.back().path.empty()) {
      attempt.fatal_part = {open_.back().path, close(open_.back(), at)};
    }
    leave(at);
  }
  attempt.outcome = close(std::move(open_.front()), at);
  return attempt;
}

}  // namespace assay::detail
