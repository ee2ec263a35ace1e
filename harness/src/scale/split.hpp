// Dividing tests among shards. Every machine works this out alone and must reach the same answer,
// so it depends on nothing but the names and the given times: not on their order, nor on history.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

struct ShardNumber {
  int index = 1;  ///< From 1.
  int count = 1;
};
/// Reads "K/N". Throws Error for anything else.
ShardNumber parse_shard(std::string_view text);

/// Microseconds by the `stable_hash` of a test's name. Whole numbers add up alike on every machine.
using RecordedTimes = std::unordered_map<std::uint64_t, std::int64_t>;
void add_time(RecordedTimes& times, const Outcome& test);
RecordedTimes times_in(const RunReport& report);

std::vector<std::string_view> names_of(const std::vector<SelectedTest>& tests);

/// The shard, from 1, of each name. The longest test goes to the shard that has least so far, and
/// so on; a test with no recorded time counts as an average one.
std::vector<int> split_evenly(const std::vector<std::string_view>& names, int count,
                              const RecordedTimes& times);

/// Equal just when the same names went to the same shards.
std::string split_hash(const std::vector<std::string_view>& names, const std::vector<int>& shards);

}  // namespace assay::detail
