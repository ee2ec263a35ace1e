#include "split.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t most_shards = 100'000;
/// What starting a test costs beyond its recorded time, in microseconds.
constexpr std::int64_t start_cost = 500;

std::vector<std::int64_t> costs_of(const std::vector<std::string_view>& names,
                                   const RecordedTimes& times) {
  constexpr std::int64_t unknown = -1;
  std::vector<std::int64_t> costs;
  costs.reserve(names.size());
  std::int64_t sum = 0;
  std::int64_t known = 0;
  for (const std::string_view name : names) {
    const auto found = times.find(stable_hash(name));
    costs.push_back(found == times.end() ? unknown : found->second);
    if (found == times.end()) continue;
    sum += found->second;
    ++known;
  }
  const std::int64_t average = sum / std::max<std::int64_t>(known, 1);
  for (std::int64_t& cost : costs) cost = (cost == unknown ? average : cost) + start_cost;
  return costs;
}

}  // namespace

ShardNumber parse_shard(std::string_view text) {
  const auto parts = split(text, '/');
  const std::uint64_t index = parse_unsigned(parts.front()).value_or(0);
  const std::uint64_t count = parse_unsigned(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > most_shards) {
    throw error("--shard takes K/N with K from 1 to N and N at most {}, such as 1/4, not \"{}\"",
                most_shards, text);
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

void add_time(RecordedTimes& times, const Outcome& test) {
  constexpr double one_week_ms = 7 * 24 * 3600 * 1000.0;
  if (test.status == Status::stale) return;
  times[stable_hash(test.name)] =
      static_cast<std::int64_t>(std::clamp(test.duration_ms, 0.0, one_week_ms) * 1000);
}

RecordedTimes times_in(const RunReport& report) {
  RecordedTimes times(report.tests.size());
  for (const Outcome& test : report.tests) add_time(times, test);
  return times;
}

std::vector<std::string_view> names_of(const std::vector<SelectedTest>& tests) {
  std::vector<std::string_view> names;
  names.reserve(tests.size());
  for (const SelectedTest& test : tests) names.emplace_back(test.test->name);
  return names;
}

std::vector<int> split_evenly(const std::vector<std::string_view>& names, int count,
                              const RecordedTimes& times) {
  const std::vector<std::int64_t> costs = costs_of(names, times);
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    return costs[a] != costs[b] ? costs[a] > costs[b] : names[a] < names[b];
  });

  using Load = std::pair<std::int64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
  for (int shard = 1; shard <= count; ++shard) lightest.emplace(0, shard);
  std::vector<int> shards(names.size());
  for (const std::size_t test : order) {
    const auto [load, shard] = lightest.top();
    lightest.pop();
    lightest.emplace(load + costs[test], shard);
    shards[test] = shard;
  }
  return shards;
}

std::string split_hash(const std::vector<std::string_view>& names, const std::vector<int>& shards) {
  // A sum does not depend on the order.
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    sum += stable_hash(fmt::format("{} {:x}", shards[i], stable_hash(names[i])));
  }
  return fmt::format("{:016x}", sum);
}

}  // namespace assay::detail
