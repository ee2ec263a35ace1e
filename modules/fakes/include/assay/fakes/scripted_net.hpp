// A network peer that is a real socket, so that the code under test needs no seam but an address.
// ScriptedNet is safe to call from several threads. A step that cannot work throws Error.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "assay/base/error.hpp"
#include "assay/trial/body.hpp"

namespace assay {

namespace detail {
struct NetStep {
  enum class Kind { expect, receive, receive_until, receive_all, send, delay, reset };
  Kind kind;
  std::string bytes = {};
  std::size_t count = 0;  ///< Bytes to receive, or in each piece that is sent (0: one piece).
  std::chrono::milliseconds pause = {};
};
}  // namespace detail

/// What the peer does on one connection, step by step. After the last step it closes its side.
class Conversation {
 public:
  /// The client must send just these bytes next.
  Conversation& expect(std::string bytes);
  /// These three accept any bytes: so many, up to and with `delimiter`, or until the client closes.
  Conversation& receive(std::size_t count);
  Conversation& receive_until(std::string delimiter);
  Conversation& receive_all();

  Conversation& send(std::string bytes);
  /// Short writes: `size` bytes at a time, with `pause` between them.
  Conversation& send_in_pieces(std::string bytes, std::size_t size,
                               std::chrono::milliseconds pause = std::chrono::milliseconds(1));
  /// A delay that is still running does not hold up the end of the test.
  Conversation& delay(std::chrono::milliseconds span);
  /// The client gets ECONNRESET. No step may follow.
  Conversation& reset();

  const std::vector<detail::NetStep>& steps() const { return steps_; }

 private:
  Conversation& add(detail::NetStep step);

  std::vector<detail::NetStep> steps_;
};

/// A real TCP server on a free port of 127.0.0.1, served by a thread of its own. Connections take
/// the scripted conversations in order, and run side by side. A connection or bytes that were not
/// foreseen, or a step that waited for the client in vain, fail the test.
class ScriptedNet {
 public:
  explicit ScriptedNet(Position position = Position::here());
  ~ScriptedNet();
  ScriptedNet(const ScriptedNet&) = delete;
  ScriptedNet& operator=(const ScriptedNet&) = delete;

  /// Scripts the next connection.
  ScriptedNet& accept(const Conversation& conversation, Position position = Position::here());

  static std::string host() { return "127.0.0.1"; }
  std::uint16_t port() const;
  /// "127.0.0.1:<port>".
  std::string address() const;

  /// For each connection so far, all that its client has sent.
  std::vector<std::string> requests() const;

 private:
  class Server;
  std::shared_ptr<Server> server_;
};

}  // namespace assay
