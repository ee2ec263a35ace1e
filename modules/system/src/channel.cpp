#include "assay/system/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace assay::detail::os {
namespace {

using MessageSize = std::uint64_t;

/// The bytes that the message at the start of `data` takes, as far as that is known yet.
std::size_t framed_size(const char* data, std::size_t available) {
  MessageSize size = 0;
  if (available >= sizeof size) std::memcpy(&size, data, sizeof size);
  return sizeof size + size;
}

}  // namespace

Channel::Channel(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  fcntl(descriptor_.get(), F_SETFD, FD_CLOEXEC);
}

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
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
  header.msg_iovlen = parts.size();
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(descriptor_.get(), &header, MSG_NOSIGNAL));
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

bool Channel::has_message() const {
  return end_ - begin_ >= framed_size(buffer_.data() + begin_, end_ - begin_);
}

std::optional<std::string_view> Channel::receive() {
  while (!has_message()) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    constexpr std::size_t smallest = 2048;
    buffer_.resize(std::max({buffer_.size(), framed_size(buffer_.data(), end_), smallest}));
    const auto count = read_some(descriptor_.get(), std::span(buffer_).subspan(end_)).value_or(0);
    if (count == 0) return std::nullopt;
    end_ += count;
  }
  const std::size_t size = framed_size(buffer_.data() + begin_, end_ - begin_);
  const std::string_view message(buffer_.data() + begin_, size);
  begin_ += size;
  return message.substr(sizeof(MessageSize));
}

}  // namespace assay::detail::os
