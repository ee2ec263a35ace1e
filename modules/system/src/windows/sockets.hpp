// What loopback.cpp needs, where Winsock differs.
#pragma once

#include "win32.hpp"
// Not before windows.h has been told what to leave out.
#include <winsock2.h>
#include <ws2tcpip.h>

namespace assay::detail::os {

using SocketBytes = int;
inline constexpr int without_sigpipe = 0;
inline constexpr int sending_half = SD_SEND;

inline SOCKET socket_of(int descriptor) { return static_cast<SOCKET>(descriptor - socket_tag); }

inline void start_sockets() {
  static const SocketCalls calls = {
      .close = [](int descriptor) { closesocket(socket_of(descriptor)); },
      .is_ready =
          [](const Interest& interest) {
            const short events = interest.for_writing ? POLLWRNORM : POLLRDNORM;
            WSAPOLLFD polled{socket_of(interest.descriptor), events, 0};
            return WSAPoll(&polled, 1, 0) != 0;
          }};
  WSADATA unused;
  if (socket_calls.exchange(&calls) == nullptr) WSAStartup(MAKEWORD(2, 2), &unused);
}

/// It does not block, and is not inherited.
inline Descriptor own_socket(SOCKET socket) {
  if (socket == INVALID_SOCKET) return {};
  u_long on = 1;
  ioctlsocket(socket, static_cast<long>(FIONBIO), &on);
  SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
  return Descriptor(static_cast<int>(socket) + socket_tag);
}

inline bool must_try_later() { return WSAGetLastError() == WSAEWOULDBLOCK; }
inline bool has_client_left() { return WSAGetLastError() == WSAECONNRESET; }

[[noreturn]] inline void throw_socket_error(std::string_view action, std::string_view subject) {
  succeeded(false);
  throw_errno(action, subject);
}

}  // namespace assay::detail::os
