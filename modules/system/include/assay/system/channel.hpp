// How the scheduler talks to its jobs, and a job to its warm parent. One thread uses each end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// One end of a two-way stream of whole messages between two processes.
class Channel {
 public:
  /// Goes before each message.
  using MessageSize = std::uint64_t;

  Channel() = default;
  explicit Channel(Descriptor descriptor);
  static std::pair<Channel, Channel> make_pair();

  int descriptor() const { return descriptor_.get(); }
  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  void close() { descriptor_.close(); }

  /// False when the other end has gone.
  bool send(std::string_view message) const;
  /// Waits for the next message, which stays valid until the next call. Nothing when the other end
  /// has gone. Allocates nothing for messages no longer than an earlier one.
  std::optional<std::string_view> receive();
  /// Whether a message has come already, of which the descriptor gives no sign.
  bool has_message() const;

 private:
  Descriptor descriptor_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace assay::detail::os
