// The threads of this process.
#pragma once

#include <functional>
#include <thread>

namespace assay::detail::os {

int thread_id();

/// Whether this process's thread `id` is blocked on another thread: in a join, a future or a lock.
/// True on a system that does not tell.
bool waits_for_a_thread(int id);

/// Starts a thread that, like those it starts, is sent no signal other than for its own crash. So
/// it does not change how the signals of a test behave.
std::thread start_background_thread(std::function<void()> body);

}  // namespace assay::detail::os
