// What a child gets from this process, and what forks of it would have to share.
#pragma once

#include <string>

namespace assay::detail::os {

/// Keeps every descriptor but the standard three from the programs that this process starts.
void keep_descriptors_private();

/// Sends standard output and errors to `output`, and makes standard input empty.
void redirect_streams(int output);

/// Whether a fork made now would lack nothing of this process: no thread, child or timer.
bool fork_loses_nothing();

/// Whether this process has a child, a timer, or more than `threads` threads.
bool has_company(std::size_t threads);

/// Whether this is a cross build's program that may fork before its initialisers: it has loaded no
/// library but the GNU runtime, whose own leave nothing to share.
bool can_fork_at_start();

/// Does once what each of many forks of this process would pay for in page tables and page faults.
void make_forks_cheap();

}  // namespace assay::detail::os
