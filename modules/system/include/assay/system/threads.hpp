#pragma once

namespace assay::detail::os {

int thread_id();

/// Whether this process's thread `id` is blocked on another thread: in a join, a future or a lock.
bool waits_for_a_thread(int id);

}  // namespace assay::detail::os
