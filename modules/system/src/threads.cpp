#include "assay/system/threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"

namespace assay::detail::os {

int thread_id() { return gettid(); }

bool waits_for_a_thread(int id) {
  try {
    return read_file(fmt::format("/proc/self/task/{}/syscall", id))
        .starts_with(fmt::format("{} ", SYS_futex));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace assay::detail::os
