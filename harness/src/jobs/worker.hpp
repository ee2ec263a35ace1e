// The far end of the pool: a process of its own, so that each job has its own children to adopt.
#pragma once

#include "assay/system/channel.hpp"

namespace assay::detail {

/// The life of a job's process: works for the pool at the other end of `channel` until that closes.
/// With a `watched_state_dir` its news tell what the tests have read, apart from that folder.
[[noreturn]] void serve_pool(os::Channel channel, bool relay, const std::string& watched_state_dir);

}  // namespace assay::detail
