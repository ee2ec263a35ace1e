#include "started_process.hpp"

#include <cstring>

namespace assay::detail {

bool StartedProcess::fork_again() {
  ready_ = false;
  return channel_.send({});
}

std::optional<os::ExitStatus> StartedProcess::poll() {
  if (!channel_) return child_.poll();
  const auto message = channel_.receive();
  if (!message || message->size() != sizeof(WarmReply)) {
    // It runs the test itself, or has died: either way its own end is the test's.
    channel_.close();
    return child_.poll();
  }
  WarmReply reply;
  std::memcpy(&reply, message->data(), sizeof reply);
  ready_ = !reply.left_processes;
  return reply.status;
}

os::ExitStatus StartedProcess::kill() {
  ready_ = false;
  return child_.kill();
}

}  // namespace assay::detail
