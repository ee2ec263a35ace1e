// What is known of other processes, and of this one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace assay::detail::os {

struct ProcessInfo {
  int id = 0;
  int parent = 0;
  int group = 0;
  std::string name;
  bool zombie = false;
  std::int64_t resident_bytes = 0;
};

std::optional<ProcessInfo> process_info(int id);
std::vector<ProcessInfo> all_processes();
/// The ids of the processes whose working folder is the real path `folder`.
std::vector<int> processes_in(const std::string& folder);
/// Every process below `root`, but not `root`.
std::vector<ProcessInfo> descendants(int root);
/// These two give nothing for a process that has gone or is another user's.
std::vector<std::string> command_line_of(int id);
std::vector<std::string> environment_of(int id);

/// Whether it has several threads, and each waits for something. False on a system that does not
/// tell.
bool has_only_sleeping_threads(int id);

struct OpenFile {
  std::string path;    ///< Ends in " (deleted)" once the file has been removed.
  std::string handle;  ///< Leads to the file for as long as the process has it open.
};
/// Nothing on a system that does not tell.
std::optional<std::vector<OpenFile>> open_files_of(int id);
/// Leaves a process behind that copies the file to `path` once it has been closed. Until then,
/// `path` is empty and locked.
void copy_when_closed(const OpenFile& file, const std::string& path);

/// From now on, descendants whose parent ends become children of this process, where the
/// system allows that. On Windows they all end with this process.
void adopt_orphans();
/// Reaps the children that have ended, as init would, apart from `own`, whose end it leaves to be
/// waited for.
void reap_orphans(int own);
/// The same, until `own` has ended.
void reap_orphans_until_end_of(int own);
bool has_children();
/// Kills every descendant, and returns those that were alive, each named by its command line.
/// Reaps this process's children, so none may still belong to a Child that has not been waited for.
/// Where orphans cannot be adopted, those that are still in the process group `group` are found.
std::vector<ProcessInfo> kill_descendants(int group = 0);
void send_signal(int id, int number);
/// To a process group. False when it has no member; the number 0 only asks that.
bool signal_group(int id, int number);

int process_id();
int parent_id();
std::string own_executable();
/// With the program's name first. It needs no static to be initialised.
std::vector<std::string> own_command_line();
/// The processors that this process may run on.
int processor_count();
/// False under a tracer that only records, or that is there for the exit status.
bool under_debugger();

}  // namespace assay::detail::os
