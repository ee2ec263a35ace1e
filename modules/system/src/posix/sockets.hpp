// What loopback.cpp needs, where Winsock differs.
#pragma once

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

using SocketBytes = std::size_t;
inline constexpr int without_sigpipe = MSG_NOSIGNAL;
inline constexpr int sending_half = SHUT_WR;

inline void start_sockets() {}
inline int socket_of(int descriptor) { return descriptor; }

/// It does not block, and is not inherited.
inline Descriptor own_socket(int socket) {
  if (socket >= 0 && fcntl(socket, F_SETFD, FD_CLOEXEC) == 0) set_blocking(socket, false);
  return Descriptor(socket);
}

inline bool must_try_later() { return errno == EAGAIN || errno == EINTR; }
inline bool has_client_left() { return errno == ECONNABORTED; }

[[noreturn]] inline void throw_socket_error(std::string_view action, std::string_view subject) {
  throw_errno(action, subject);
}

}  // namespace assay::detail::os
