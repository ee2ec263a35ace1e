// The serving end of TCP connections on 127.0.0.1. Nothing here blocks or raises SIGPIPE.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

struct LoopbackListener {
  Descriptor socket;
  std::uint16_t port = 0;
};
/// Listens on a port that the system picks.
LoopbackListener listen_on_loopback();
/// An empty descriptor when no client is waiting. Each send on the connection leaves at once.
Descriptor accept_connection(int listener);

/// Appends what has arrived. False once no more can come: the client has closed or reset.
bool receive_arrived(int connection, std::string& received);
/// How many bytes there was room for; nothing when the client has gone.
std::optional<std::size_t> send_what_fits(int connection, std::string_view bytes);
/// The client reads the end of the stream, and may go on sending.
void finish_sending(int connection);
/// The client gets ECONNRESET, at the latest when the descriptor's owner closes it.
void reset_connection(int connection);

}  // namespace assay::detail::os
