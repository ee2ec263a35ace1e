// What POSIX leaves out, and Linux and macOS each have in a way of their own.
#pragma once

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string>
#include <vector>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// Makes the call again while a signal interrupts it.
template <class Call>
auto retried(const Call& call) {
  while (true) {
    const auto result = call();
    if (result != -1 || errno != EINTR) return result;
  }
}

/// Both ends are closed on exec.
bool open_pipe(std::array<int, 2>& ends);

/// Readable once the process has ended. Empty where there is no such thing.
Descriptor open_exit_descriptor(int id);

/// The unit of `rusage::ru_maxrss`.
std::int64_t bytes_of_peak_unit();

/// As `fork`, but no handler of the program's runs.
pid_t fork_unannounced();

/// False where that is refused.
bool become_reaper();

/// The options with which `waitpid` sees every kind of child.
int any_child();

char**& own_variables();

/// In no order.
std::vector<std::string> names_in(int folder);
bool is_mount_point(int folder);

/// An ACL is one of them.
bool copy_attributes(int from, int to);

/// For a MemoryFile. It sets `name` if the memory has one, which must be given to `unname_memory`.
Descriptor make_memory(std::string& name);
void unname_memory(const std::string& name);
/// Whether memory that is mapped can be mapped again, further, with no descriptor.
bool can_view_again();
/// Null on failure.
char* view_again(char* start, std::size_t size);
void keep_from_core_dumps(char* start, std::size_t size);
/// Zeroes whole pages of shared memory, and where it can gives them back.
void zero_pages(char* start, std::size_t size);

}  // namespace assay::detail::os
