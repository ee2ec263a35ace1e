#include "started_process.hpp"

#include <cstring>

namespace assay::detail {

bool StartedProcess::fork_again() {
  ready_ = false;
  return channel_.send({});
}

std::optional<os::ExitStatus> StartedProcess::poll(bool has_news) {
  // A process that it forked may hold the channel open after its own end.
  if (!channel_ || !has_news) return child_.poll(false);
  const auto message = channel_.receive();
  if (!message || message->size() != sizeof(WarmReply)) {
    // It runs the test itself, or has died: either way its own end is the test's.
    channel_.close();
    return child_.poll(false);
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
