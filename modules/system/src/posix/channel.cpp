#include "assay/system/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>

#include "posix.hpp"

namespace assay::detail::os {

Channel::Channel(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  fcntl(descriptor_.get(), F_SETFD, FD_CLOEXEC);
}

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw_errno("make a channel");
  }
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::send(std::string_view message) const {
  MessageSize size = message.size();
  std::array<iovec, 2> parts = {iovec{&size, sizeof size},
                                iovec{const_cast<char*>(message.data()), message.size()}};
  msghdr header{};
  header.msg_iov = parts.data();
  header.msg_iovlen = 2;
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    const ssize_t sent = retried([&] { return sendmsg(descriptor_.get(), &header, MSG_NOSIGNAL); });
    if (sent < 0) return false;
    auto left = static_cast<std::size_t>(sent);
    for (iovec& part : parts) {
      const std::size_t done = std::min(left, part.iov_len);
      part = {static_cast<char*>(part.iov_base) + done, part.iov_len - done};
      left -= done;
    }
  }
  return true;
}

}  // namespace assay::detail::os
