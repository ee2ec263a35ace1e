#include "assay/system/memory.hpp"

#include <algorithm>

#include "process_calls.hpp"

namespace assay::detail::os {

std::int64_t MemoryGauge::resident_bytes(std::int64_t limit, const std::set<int>& left_out) {
  std::set<int> strangers;
  std::vector<int> unknown;
  for (const int id : process_ids()) {
    if (strangers_.contains(id)) {
      strangers.insert(id);
    } else {
      unknown.push_back(id);
    }
  }
  const std::vector<ProcessInfo> read = info_on(unknown);
  std::vector<ProcessInfo> tree = descendants_among(read, root_);
  for (const ProcessInfo& process : read) {
    if (process.id == root_) {
      tree.push_back(process);
    } else if (process.parent == 0 || strangers.contains(process.parent)) {
      // One whose parent ended just now may be ours, so only a stranger's child is known not to be.
      strangers.insert(process.id);
    }
  }
  strangers_ = std::move(strangers);
  std::erase_if(tree, [&](const ProcessInfo& process) { return left_out.contains(process.id); });

  std::int64_t total = 0;
  std::int64_t largest = 0;
  for (const ProcessInfo& process : tree) {
    total += process.resident_bytes;
    largest = std::max(largest, process.resident_bytes);
  }
  if (total <= limit || tree.size() == 1) return total;
  total = 0;
  for (const ProcessInfo& process : tree) {
    total += own_share_of_memory(process);
  }
  return std::max(total, largest);
}

}  // namespace assay::detail::os
