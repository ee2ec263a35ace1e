// One connection, as the stream that cpp-httplib reads a request from and writes a reply to. Its
// own stream keeps no bytes as they were sent, takes a client that has finished sending for gone,
// and is dropped unread when the server stops. This is inline, since httplib.h is slow to compile.
#pragma once

#include <httplib.h>

#include <array>

#include "assay/base/text.hpp"
#include "assay/fakes/script.hpp"
#include "assay/http.hpp"
#include "assay/system/loopback.hpp"

namespace assay::detail {

class HttpExchange final : public httplib::Stream {
 public:
  /// While the descriptor `hurry` is readable nothing here waits: what has arrived is all there is.
  HttpExchange(os::Descriptor socket, int hurry) : socket_(std::move(socket)), hurry_(hurry) {}

  /// As they were sent; cpp-httplib decodes, sorts, drops and adds some.
  ScriptedHttp::Headers headers() const {
    ScriptedHttp::Headers headers;
    const auto head = lines(std::string_view(received_).substr(0, received_.find("\r\n\r\n")));
    for (std::size_t i = 1; i < head.size(); ++i) {
      const std::size_t colon = head[i].find(':');
      if (colon == std::string_view::npos) continue;
      headers.emplace_back(head[i].substr(0, colon), trim(head[i].substr(colon + 1)));
    }
    return headers;
  }
  std::string method() const { return received_.substr(0, received_.find_first_of(" \r\n")); }

  void sleep(std::chrono::milliseconds span) const {
    os::Interest hurry{hurry_};
    if (span.count() > 0) os::wait_for({&hurry, 1}, std::min(span, longest_delay));
  }

  // NOLINTBEGIN(modernize-use-override): which of these are virtual depends on its version.
  ssize_t read(char* bytes, std::size_t size) {
    for (bool more = true; more && consumed_ == received_.size();) {
      const bool hurried = wait_for_socket(false);
      more = os::receive_arrived(socket_.get(), received_) && !hurried;
    }
    const std::size_t count = received_.copy(bytes, size, consumed_);
    consumed_ += count;
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, std::size_t size) {
    for (std::string_view left(bytes, size); !left.empty();) {
      const std::optional<std::size_t> sent = os::send_what_fits(socket_.get(), left);
      if (!sent || (*sent == 0 && wait_for_socket(true))) return -1;
      left.remove_prefix(*sent);
    }
    return static_cast<ssize_t>(size);
  }

  socket_t socket() const { return socket_.get(); }
  bool is_readable() const { return true; }
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  // NOLINTEND(modernize-use-override)

 private:
  /// Returns whether it is to hurry.
  bool wait_for_socket(bool for_writing) const {
    std::array<os::Interest, 2> interests = {{{hurry_}, {socket_.get(), for_writing}}};
    os::wait_for(interests, std::chrono::microseconds(-1));
    return interests[0].ready;
  }

  os::Descriptor socket_;
  int hurry_;
  std::string received_;
  std::size_t consumed_ = 0;
};

/// cpp-httplib's server, for connections that were accepted elsewhere.
class HttpProtocol final : public httplib::Server {
 public:
  /// It sends no body unless it has a listener, which it does not use.
  explicit HttpProtocol(int listener) { svr_sock_ = listener; }

  /// A template, since later versions also want the addresses of both ends.
  template <class Self = HttpProtocol>
  void serve(HttpExchange& exchange) {
    Self& self = *this;
    bool closed = false;
    if constexpr (requires { self.process_request(exchange, true, closed, nullptr); }) {
      self.process_request(exchange, true, closed, nullptr);
    } else {
      self.process_request(exchange, "", 0, "", 0, true, closed, nullptr);
    }
  }
};

}  // namespace assay::detail
