#include "assay/outcome/combine.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "assay/base/text.hpp"

namespace assay::detail {

bool any_failed(const std::vector<Outcome>& outcomes) {
  return std::ranges::any_of(outcomes, [](const Outcome& one) { return is_bad(one.status); });
}

std::vector<Failure> take_failures(Outcome& outcome) {
  std::vector<Failure> failures = std::exchange(outcome.failures, {});
  for (Outcome& child : outcome.children) {
    std::ranges::move(take_failures(child), std::back_inserter(failures));
  }
  return failures;
}

Outcome with_rows(Outcome table, std::vector<Outcome> rows, std::size_t announced) {
  if (rows.size() < announced) {
    fail_outcome(
        table, "the run was stopped, so " + counted(announced - rows.size(), "row") + " never ran");
  }
  for (const Outcome& row : rows) {
    table.duration_ms += row.duration_ms;
    table.peak_memory_bytes = std::max(table.peak_memory_bytes, row.peak_memory_bytes);
    if (table.seed.empty()) table.seed = row.seed;
  }
  const auto skipped = [](const Outcome& row) { return row.status == Status::skipped; };
  if (any_failed(rows) || !table.failures.empty()) {
    table.status = Status::failed;
  } else if (table.status == Status::passed && std::ranges::all_of(rows, skipped)) {
    table.status = Status::skipped;
    table.skip_reason = "every row was skipped";
  }
  table.children = std::move(rows);
  return table;
}

Outcome merge_runs(Outcome earlier, Outcome later) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < earlier.children.size(); ++i) places[earlier.children[i].name] = i;
  for (Outcome& child : later.children) {
    if (const auto place = places.find(child.name); place != places.end()) {
      Outcome& first = earlier.children[place->second];
      first = merge_runs(std::move(first), std::move(child));
    } else {
      earlier.children.push_back(std::move(child));
    }
  }
  for (Failure& failure : later.failures) {
    const auto same = [&](const Failure& other) {
      return other.kind == failure.kind && other.file == failure.file && other.line == failure.line;
    };
    if (std::ranges::none_of(earlier.failures, same))
      earlier.failures.push_back(std::move(failure));
  }
  // The later run got further, apart from the part that it left out.
  if (later.notes.size() > earlier.notes.size()) earlier.notes = std::move(later.notes);
  if (later.snapshots.size() > earlier.snapshots.size()) {
    earlier.snapshots = std::move(later.snapshots);
  }
  if (earlier.seed.empty()) earlier.seed = later.seed;
  if (later.property) earlier.property = std::move(later.property);
  if (earlier.status != Status::failed) {
    earlier.status = later.status;
    earlier.skip_reason = std::move(later.skip_reason);
  }
  earlier.duration_ms = std::max(earlier.duration_ms, later.duration_ms);
  earlier.peak_memory_bytes = std::max(earlier.peak_memory_bytes, later.peak_memory_bytes);
  earlier.strays.insert(earlier.strays.end(), later.strays.begin(), later.strays.end());
  if (!earlier.output.empty() && !later.output.empty()) {
    earlier.output += "[run again, without the part that ended the process]\n";
  }
  earlier.output += later.output;
  return earlier;
}

Outcome with_attempts(Outcome last, std::vector<Outcome> failed) {
  if (failed.empty()) return last;
  if (last.status == Status::skipped || last.status == Status::stale) {
    // It has never passed, so its failure stands.
    std::swap(last, failed.back());
  } else if (last.status == Status::passed) {
    last.status = Status::flaky;
  }
  last.attempts = std::move(failed);
  return last;
}

}  // namespace assay::detail
