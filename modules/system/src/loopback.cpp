#include "assay/system/loopback.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace assay::detail::os {

LoopbackListener listen_on_loopback() {
  Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  if (!listener ||
      ::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(listener.get(), SOMAXCONN) != 0 ||
      ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    throw_errno("listen on", "127.0.0.1");
  }
  return {std::move(listener), ntohs(address.sin_port)};
}

Descriptor accept_connection(int listener) {
  Descriptor connection(::accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!connection) {
    if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED) return {};
    throw_errno("accept", "a connection");
  }
  const int on = 1;
  ::setsockopt(connection.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return connection;
}

bool receive_arrived(int connection, std::string& received) {
  std::array<char, 65536> buffer;
  for (;;) {
    const ssize_t count = ::recv(connection, buffer.data(), buffer.size(), 0);
    if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
    received.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

std::optional<std::size_t> send_what_fits(int connection, std::string_view bytes) {
  const ssize_t count = ::send(connection, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count >= 0) return static_cast<std::size_t>(count);
  if (errno == EAGAIN || errno == EINTR) return 0;
  return std::nullopt;
}

void finish_sending(int connection) { ::shutdown(connection, SHUT_WR); }

// Closing with SO_LINGER at zero would reset only once every forked copy was closed too.
void reset_connection(int connection) {
  sockaddr nowhere{};
  nowhere.sa_family = AF_UNSPEC;
  if (::connect(connection, &nowhere, sizeof nowhere) != 0) throw_errno("reset", "a connection");
}

}  // namespace assay::detail::os
