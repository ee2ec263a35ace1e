// The peer's side of a ScriptedNet conversation, as a state machine.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "assay/fakes/scripted_net.hpp"
#include "assay/system/descriptor.hpp"

namespace assay::detail {

/// One accepted connection on its way through a conversation. Nothing here blocks, so whichever
/// thread holds the server's lock can bring it up to date.
class ScriptedConnection {
 public:
  using Clock = std::chrono::steady_clock;

  ScriptedConnection(os::Descriptor socket, std::vector<NetStep> steps)
      : socket_(std::move(socket)), steps_(std::move(steps)) {}

  /// Takes every step that can be taken now.
  void advance();
  /// Ends the conversation: passes over delays and sends, and judges what the client has sent.
  void finish();

  bool is_open() const { return static_cast<bool>(socket_); }
  /// Adds what it is waiting for.
  void add_interests(std::vector<os::Interest>& interests) const;
  std::optional<Clock::time_point> wakes_at() const { return wakes_at_; }

  const std::string& received() const { return received_; }
  /// How the client left the script; empty if it has not.
  const std::string& problem() const { return problem_; }
  /// Whether that is by sending too little, and not something else.
  bool fell_short() const { return fell_short_; }

 private:
  /// These return whether the step is over.
  bool take(const NetStep& step);
  bool take_bytes(const NetStep& step);
  bool send(const NetStep& step);
  bool wait(std::chrono::milliseconds span);

  std::string_view unread() const { return std::string_view(received_).substr(consumed_); }
  void give_up(std::string problem);
  void hang_up();

  os::Descriptor socket_;
  std::vector<NetStep> steps_;
  std::size_t step_ = 0;
  std::size_t progress_ = 0;  ///< Bytes that the present step has sent, matched or searched.
  std::optional<Clock::time_point> wakes_at_;
  std::string received_;
  std::size_t consumed_ = 0;
  bool client_done_ = false;
  bool blocked_sending_ = false;
  bool finishing_ = false;
  std::string problem_;
  bool fell_short_ = false;
};

}  // namespace assay::detail
