#include "repeats.hpp"

#include <algorithm>
#include <utility>

#include "../report/readable.hpp"
#include "assay/base/pattern.hpp"

namespace assay::detail {
namespace {

std::optional<DistinctFailure> first_failure_in(const Outcome& outcome, bool is_part) {
  if (is_bad(outcome.status) && !outcome.failures.empty())
    return DistinctFailure{1, is_part ? outcome.name : "", outcome.seed, outcome.failures.front()};
  for (const auto* others : {&outcome.children, &outcome.attempts}) {
    for (const Outcome& other : *others) {
      auto found = first_failure_in(other, is_part || others == &outcome.children);
      if (found) return found;
    }
  }
  return std::nullopt;
}

bool are_alike(const DistinctFailure& one, const DistinctFailure& other, bool is_property) {
  static const Pattern number(R"(0x[0-9a-fA-F]+|-?\d+|(?<=assay-)\w+-\w+)");
  const auto gist = [&](const Failure& failure) {
    return number.replace(is_property ? first_line(failure.message) : failure.message, "#");
  };
  const Failure& first = one.failure;
  const Failure& second = other.failure;
  return one.part == other.part && first.kind == second.kind && first.file == second.file &&
         first.line == second.line && gist(first) == gist(second);
}

}  // namespace

void count_run(RepeatRecord& repeats, const Outcome& run) {
  // A message that holds something random would make every failure a kind of its own.
  constexpr std::size_t most_distinct = 100;
  if (run.status == Status::stale) return;
  ++repeats.runs;
  if (run.status != Status::failed && run.status != Status::flaky) return;
  ++repeats.failed;
  std::optional<DistinctFailure> found = first_failure_in(run, false);
  if (!found) return;
  const auto known = std::ranges::find_if(repeats.distinct, [&](const DistinctFailure& other) {
    return are_alike(*found, other, run.property.has_value());
  });
  if (known != repeats.distinct.end()) {
    ++known->count;
  } else if (repeats.distinct.size() < most_distinct) {
    repeats.distinct.push_back(std::move(*found));
  }
}

void add_run(Outcome& kept, Outcome run, bool keeps_passes) {
  std::vector<Outcome> others = std::exchange(kept.attempts, {});
  std::vector<Outcome> retries = std::exchange(run.attempts, {});
  if (kept.status != Status::failed) {
    if (kept.status == Status::flaky && !is_bad(run.status)) run.status = Status::flaky;
    Outcome earlier = std::exchange(kept, std::move(run));
    if (keeps_passes) others.push_back(std::move(earlier));
    std::ranges::move(retries, std::back_inserter(others));
  } else {
    std::ranges::move(retries, std::back_inserter(others));
    others.push_back(std::move(run));
  }
  kept.attempts = std::move(others);
}

}  // namespace assay::detail
