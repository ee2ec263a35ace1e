#include "assay/system/process_tree.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "assay/base/text.hpp"
#include "assay/system/process.hpp"
#include "process_calls.hpp"

namespace assay::detail::os {

std::vector<ProcessInfo> info_on(const std::vector<int>& ids) {
  std::vector<ProcessInfo> processes;
  for (const int id : ids) {
    if (auto info = process_info(id)) processes.push_back(std::move(*info));
  }
  return processes;
}

std::vector<ProcessInfo> descendants_among(const std::vector<ProcessInfo>& processes, int root) {
  std::vector<ProcessInfo> found;
  const auto add_children = [&](int parent) {
    std::ranges::copy_if(processes, std::back_inserter(found),
                         [&](const ProcessInfo& process) { return process.parent == parent; });
  };
  add_children(root);
  // An id that was reused while they were read can make a circle.
  for (std::size_t i = 0; i < found.size() && i < processes.size(); ++i) add_children(found[i].id);
  return found;
}

std::vector<ProcessInfo> all_processes() { return info_on(process_ids()); }

std::vector<ProcessInfo> descendants(int root) { return descendants_among(all_processes(), root); }

std::vector<int> processes_in(const std::string& folder) {
  std::vector<int> ids = process_ids();
  std::erase_if(ids, [&](int id) { return working_folder_of(id) != folder; });
  return ids;
}

std::vector<ProcessInfo> kill_all(FunctionRef<std::optional<std::vector<ProcessInfo>>()> find) {
  std::vector<ProcessInfo> ended;
  std::set<int> seen;
  // One that is another user's, or stuck in the kernel, never goes; do not wait for ever.
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  for (auto left = find(); left && std::chrono::steady_clock::now() < give_up; left = find()) {
    for (ProcessInfo& process : *left) {
      if (process.zombie) continue;
      const bool is_new = seen.insert(process.id).second;
      if (const auto words = is_new ? command_line_of(process.id) : std::vector<std::string>();
          !words.empty()) {
        process.name = shell_command(words);
      }
      send_signal(process.id, kill_signal);
      if (is_new) ended.push_back(std::move(process));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return ended;
}

}  // namespace assay::detail::os
