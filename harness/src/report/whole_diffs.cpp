#include "whole_diffs.hpp"

#include <algorithm>
#include <utility>

#include "assay/base/error.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// A file's path is given from the test's package, which is some folder above the test.
std::optional<std::string> stored_text(const SnapshotRecord& snapshot, const Failure& failure,
                                       const std::string& test_file) try {
  if (snapshot.expected) return snapshot.expected;
  if (snapshot.state == SnapshotRecord::State::missing) return "";
  if (failure.expected && hash_text(*failure.expected) == snapshot.source_hash)
    return failure.expected;
  for (std::string folder = test_file; os::is_absolute(folder) && !os::is_root(folder);) {
    folder = os::parent_path(folder);
    const std::string path = os::absolute_path(snapshot.path, folder);
    if (!os::is_regular_file(path)) continue;
    if (std::string text = os::read_file(path); hash_text(text) == snapshot.source_hash)
      return text;
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

void make_diffs_whole(Outcome& outcome, const std::string& test_file, std::size_t& budget) {
  constexpr DiffLimits roomy = {.lines = 20'000, .lines_a_side = 10'000, .width = 100'000};
  for (SnapshotRecord& snapshot : std::exchange(outcome.snapshots, {})) {
    if (snapshot.state == SnapshotRecord::State::matched || !snapshot.actual) continue;
    const std::string shown = excerpt(*snapshot.actual);
    for (Failure& failure : outcome.failures) {
      if (failure.kind != FailureKind::snapshot || failure.diff.empty() || budget == 0) continue;
      const std::optional<std::string> stored = stored_text(snapshot, failure, test_file);
      if (stored && unified_diff(*stored, *snapshot.actual) == failure.diff) {
        failure.diff = unified_diff(*stored, *snapshot.actual, roomy);
        budget -= std::min(budget, failure.diff.size());
      } else if (!stored && failure.actual == shown && snapshot.actual->size() <= budget) {
        budget -= snapshot.actual->size();
        outcome.snapshots.push_back(
            {.path = visible_line(snapshot.path), .actual = visible(*snapshot.actual)});
        break;
      }
    }
  }
}

}  // namespace assay::detail
