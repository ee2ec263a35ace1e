#include "merge.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

using Gaps = std::vector<std::string>;

/// Less the fixtures that it added, which other parts may have run too.
std::span<const Outcome> selected_in(const ReportPart& part) {
  return std::span(part.report.tests).first(part.report.tests.size() - part.report.added);
}

/// Why `part` cannot come from the same run as `first`, or empty.
std::string mismatch_between(const ReportPart& first, const ReportPart& part) {
  const auto& a = first.report.shard;
  const auto& b = part.report.shard;
  if (!a && !b) return "";
  if (!a || !b) {
    return fmt::format("{} is a shard, but {} is not", (a ? first : part).file,
                       (a ? part : first).file);
  }
  if (b->index < 1 || b->index > b->count) {
    return fmt::format("{} claims to be shard {}/{}", part.file, b->index, b->count);
  }
  if (a->count != b->count) {
    return fmt::format("{} is shard {}/{}, but {} is shard {}/{}", part.file, b->index, b->count,
                       first.file, a->index, a->count);
  }
  if (a->build != b->build) {
    return fmt::format(
        "{} (shard {}/{}) is from another build than {}: their test programs differ. Build once, "
        "and give each machine the same `assay pack`",
        part.file, b->index, b->count, first.file);
  }
  if (a->split != b->split) {
    return fmt::format(
        "{} (shard {}/{}) split the tests in another way than {}. Give every shard the same "
        "filters and the same --times file",
        part.file, b->index, b->count, first.file);
  }
  return "";
}

void find_shard_gaps(const std::vector<ReportPart>& parts, Gaps& gaps) {
  const int count = parts.front().report.shard->count;
  std::map<int, std::vector<std::string>> files;
  for (const ReportPart& part : parts) files[part.report.shard->index].push_back(part.file);
  std::int64_t next = 1;
  const auto note_missing_before = [&](std::int64_t index) {
    constexpr std::int64_t most_named = 8;
    if (index - next > most_named) {
      gaps.push_back(fmt::format("shards {0}/{2} to {1}/{2} are missing", next, index - 1, count));
      next = index;
    }
    for (; next < index; ++next) gaps.push_back(fmt::format("shard {}/{} is missing", next, count));
    ++next;
  };
  for (const auto& [index, holders] : files) {
    note_missing_before(index);
    if (holders.size() == 1) continue;
    gaps.push_back(
        fmt::format("shard {}/{} is doubled: it is in {}", index, count, join(holders, " and ")));
  }
  note_missing_before(std::int64_t{count} + 1);
}

/// Counts, since CTest lets two of the tests that Assay did not declare share a name.
void find_test_gaps(const ReportPart& part, Gaps& gaps) {
  struct Tally {
    int assigned = 0;
    int found = 0;
  };
  const ShardRecord& shard = *part.report.shard;
  // A run keeps its tests in the order in which it was given them.
  if (std::ranges::equal(shard.assigned, selected_in(part), {}, {}, &Outcome::name)) return;
  std::map<std::string_view, Tally> tallies;
  for (const std::string& name : shard.assigned) ++tallies[name].assigned;
  for (const Outcome& test : selected_in(part)) ++tallies[test.name].found;
  for (const auto& [name, tally] : tallies) {
    if (tally.found == tally.assigned) continue;
    const std::string_view fault = tally.found < tally.assigned ? "is missing from"
                                   : tally.assigned > 0         ? "is doubled in"
                                                                : "does not belong in";
    gaps.push_back(fmt::format("the test {} {} {} (shard {}/{})", name, fault, part.file,
                               shard.index, shard.count));
  }
}

void find_shared_tests(const std::vector<ReportPart>& parts, Gaps& gaps) {
  std::unordered_map<std::string_view, const ReportPart*> holders;
  for (const ReportPart& part : parts) {
    for (const Outcome& test : selected_in(part)) {
      const ReportPart* holder = holders.try_emplace(test.name, &part).first->second;
      if (holder == &part) continue;
      gaps.push_back(fmt::format("the test {} is doubled: it is in {} and {}", test.name,
                                 holder->file, part.file));
    }
  }
}

}  // namespace

std::vector<std::string> find_gaps(const std::vector<ReportPart>& parts) {
  Gaps gaps;
  for (const ReportPart& part : parts) {
    std::string mismatch = mismatch_between(parts.front(), part);
    if (!mismatch.empty()) gaps.push_back(std::move(mismatch));
  }
  if (!gaps.empty() || parts.empty()) return gaps;
  if (parts.front().report.shard) {
    find_shard_gaps(parts, gaps);
    for (const ReportPart& part : parts) find_test_gaps(part, gaps);
  } else {
    find_shared_tests(parts, gaps);
  }
  for (const ReportPart& part : parts) {
    if (!part.report.miscount.empty())
      gaps.push_back(fmt::format("{} is not whole: {}", part.file, part.report.miscount));
  }
  return gaps;
}

RunReport join_reports(std::vector<ReportPart> parts) {
  std::ranges::stable_sort(parts, {}, [](const ReportPart& part) {
    return part.report.shard ? part.report.shard->index : 0;
  });
  RunReport whole;
  // Sorting reads the keys many times, and they are small enough to stay in the cache.
  std::vector<std::pair<std::string, Outcome*>> tests;
  std::vector<std::pair<std::string, Outcome*>> added;
  for (ReportPart& part : parts) {
    const Outcome* first_added = part.report.tests.data() + selected_in(part).size();
    for (Outcome& test : part.report.tests) {
      for_each_within(test, [&](Outcome& one) { one.job += one.job > 0 ? whole.jobs : 0; });
      (&test < first_added ? tests : added).emplace_back(test.module + '\0' + test.name, &test);
    }
    whole.jobs += part.report.jobs;
    whole.duration_ms = std::max(whole.duration_ms, part.report.duration_ms);
    whole.interrupted = whole.interrupted || part.report.interrupted;
  }
  // A fixture that ran in several parts is shown once, by a run that failed if there is one.
  for (auto& [key, fixture] : added) {
    const auto same = std::ranges::find(tests, key, &std::pair<std::string, Outcome*>::first);
    if (same == tests.end()) {
      tests.emplace_back(key, fixture);
    } else if (is_bad(fixture->status) && !is_bad(same->second->status)) {
      same->second = fixture;
    }
  }
  std::ranges::stable_sort(tests, {}, &std::pair<std::string, Outcome*>::first);
  whole.tests.reserve(tests.size());
  for (const auto& [key, test] : tests) whole.tests.push_back(std::move(*test));
  return whole;
}

}  // namespace assay::detail
