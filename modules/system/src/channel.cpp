#include "assay/system/channel.hpp"

#include <algorithm>
#include <cstring>

namespace assay::detail::os {
namespace {

/// The bytes that the message at the start of `data` takes, as far as that is known yet.
std::size_t framed_size(const char* data, std::size_t available) {
  Channel::MessageSize size = 0;
  if (available >= sizeof size) std::memcpy(&size, data, sizeof size);
  return sizeof size + static_cast<std::size_t>(size);
}

}  // namespace

bool Channel::has_message() const {
  return end_ - begin_ >= framed_size(buffer_.data() + begin_, end_ - begin_);
}

std::optional<std::string_view> Channel::receive() {
  while (!has_message()) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    constexpr std::size_t smallest = 2048;
    buffer_.resize(std::max({buffer_.size(), framed_size(buffer_.data(), end_), smallest}));
    const auto count = read_some(descriptor_.get(), std::span(buffer_).subspan(end_));
    if (count == 0) return std::nullopt;
    end_ += count;
  }
  const std::size_t size = framed_size(buffer_.data() + begin_, end_ - begin_);
  const std::string_view message(buffer_.data() + begin_, size);
  begin_ += size;
  return message.substr(sizeof(MessageSize));
}

}  // namespace assay::detail::os
