// What each system tells of processes, beside what the public headers ask of it directly.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail::os {

std::vector<int> process_ids();

/// Not if it is a zombie.
bool is_running(int id);

/// A real path, or empty.
std::string working_folder_of(int id);

/// Its resident memory, with only its part of the pages that it shares.
std::int64_t own_share_of_memory(const ProcessInfo& process);

/// This process's "NAME=value" entries.
std::vector<std::string> own_environment();

struct ListenedPort {
  int port = 0;
  bool is_owned = false;  ///< By one of the processes that were asked about.
};

std::vector<ListenedPort> listened_ports(const std::vector<int>& owners);

/// Sends `stop_signal()` to the thread `id`, which has called `on_fatal_signal`.
void stop_thread(std::uintptr_t id);
std::uintptr_t own_thread();

/// For the system to call once, at exit.
void call_last_handlers();

// The same on every system.

void forget_children_waited_for();

std::vector<ProcessInfo> info_on(const std::vector<int>& ids);
std::vector<ProcessInfo> descendants_among(const std::vector<ProcessInfo>& processes, int root);

/// Kills what `find` gives, again and again until it gives nothing, and returns those.
std::vector<ProcessInfo> kill_all(FunctionRef<std::optional<std::vector<ProcessInfo>>()> find);

}  // namespace assay::detail::os
