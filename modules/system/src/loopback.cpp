#include "assay/system/loopback.hpp"

#include <algorithm>
#include <array>

#ifdef _WIN32
#include "windows/sockets.hpp"
#else
#include "posix/sockets.hpp"
#endif

namespace assay::detail::os {

LoopbackListener listen_on_loopback() {
  start_sockets();
  Descriptor listener = own_socket(::socket(AF_INET, SOCK_STREAM, 0));
  const auto socket = socket_of(listener.get());
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  if (!listener || ::bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket, SOMAXCONN) != 0 ||
      ::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    throw_socket_error("listen on", "127.0.0.1");
  }
  return {std::move(listener), ntohs(address.sin_port)};
}

Descriptor accept_connection(int listener) {
  Descriptor connection = own_socket(::accept(socket_of(listener), nullptr, nullptr));
  if (!connection) {
    if (must_try_later() || has_client_left()) return {};
    throw_socket_error("accept", "a connection");
  }
  const int on = 1;
  ::setsockopt(socket_of(connection.get()), IPPROTO_TCP, TCP_NODELAY,
               reinterpret_cast<const char*>(&on), sizeof on);
  return connection;
}

bool receive_arrived(int connection, std::string& received) {
  std::array<char, 65536> buffer;
  for (;;) {
    const auto count = ::recv(socket_of(connection), buffer.data(), sizeof buffer, 0);
    if (count <= 0) return count < 0 && must_try_later();
    received.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

std::optional<std::size_t> send_what_fits(int connection, std::string_view bytes) {
  const auto size = static_cast<SocketBytes>(std::min<std::size_t>(bytes.size(), 1U << 30U));
  const auto count = ::send(socket_of(connection), bytes.data(), size, without_sigpipe);
  if (count >= 0) return static_cast<std::size_t>(count);
  return must_try_later() ? std::optional<std::size_t>(0) : std::nullopt;
}

void finish_sending(int connection) { ::shutdown(socket_of(connection), sending_half); }

void reset_connection(int connection) {
  const linger none{1, 0};
  ::setsockopt(socket_of(connection), SOL_SOCKET, SO_LINGER, reinterpret_cast<const char*>(&none),
               sizeof none);
  // That would reset it only once every forked copy was closed too. Linux does it now.
  sockaddr nowhere{};
  nowhere.sa_family = AF_UNSPEC;
  ::connect(socket_of(connection), &nowhere, sizeof nowhere);
}

}  // namespace assay::detail::os
