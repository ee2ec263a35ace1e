// The HTTP fake. It is a target of its own, Assay::http, so that only those who link it need
// cpp-httplib. See docs/fakes.md.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/base/error.hpp"
#include "assay/trial/body.hpp"

namespace assay {

/// A real HTTP/1.1 server on a free port of 127.0.0.1. A request takes the first unused reply that
/// was scripted for its method and target. One with no such reply gets the status 501; that, or an
/// unused reply, fails the test.
class ScriptedHttp {
 public:
  using Headers = std::vector<std::pair<std::string, std::string>>;

  struct Reply {
    int status = 200;
    std::string body = {};
    Headers headers = {};                  ///< Content-Type is text/plain unless given here.
    std::chrono::milliseconds delay = {};  ///< Before anything is sent.
    std::size_t piece_size = 0;            ///< Short writes: the body in pieces of this size,
    std::chrono::milliseconds pause = std::chrono::milliseconds(1);  ///< with this between them.
    /// Resets the connection after so many bytes of the body; with 0, before anything is sent.
    std::optional<std::size_t> reset_after = {};
  };

  struct Request {
    std::string method;
    std::string target;  ///< The path and query, as they were sent.
    Headers headers;
    std::string body;

    /// The first header of this name, in any case.
    std::optional<std::string> header(std::string_view name) const;
  };

  explicit ScriptedHttp(Position position = Position::here());
  ~ScriptedHttp();
  ScriptedHttp(const ScriptedHttp&) = delete;
  ScriptedHttp& operator=(const ScriptedHttp&) = delete;

  /// Scripts one reply. A `target` with no "?" matches whatever query follows its path. Throws
  /// Error for a method, target, status or header that the server could not use.
  ScriptedHttp& expect(std::string method, std::string target, Reply reply,
                       Position position = Position::here());

  std::uint16_t port() const;
  /// "http://127.0.0.1:<port>", and then `target`.
  std::string url(std::string_view target = {}) const;
  /// The requests so far, in order. Each is here before its reply is sent.
  std::vector<Request> requests() const;

 private:
  class Server;
  std::shared_ptr<Server> server_;
};

}  // namespace assay
