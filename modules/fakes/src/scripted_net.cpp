#include "assay/fakes/scripted_net.hpp"

#include <algorithm>
#include <mutex>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/fakes/script.hpp"
#include "assay/system/loopback.hpp"
#include "assay/system/threads.hpp"
#include "assay/trial/last_check.hpp"
#include "connection.hpp"

namespace assay {

using detail::NetStep;
using detail::ScriptedConnection;

Conversation& Conversation::add(NetStep step) {
  if (!steps_.empty() && steps_.back().kind == NetStep::Kind::reset) {
    throw Error("Conversation: no step can follow reset(); script another connection");
  }
  steps_.push_back(std::move(step));
  return *this;
}

Conversation& Conversation::expect(std::string bytes) {
  return add({NetStep::Kind::expect, std::move(bytes)});
}

Conversation& Conversation::receive(std::size_t count) {
  return add({.kind = NetStep::Kind::receive, .count = count});
}

Conversation& Conversation::receive_until(std::string delimiter) {
  if (delimiter.empty()) throw Error("Conversation::receive_until: the delimiter is empty");
  return add({NetStep::Kind::receive_until, std::move(delimiter)});
}

Conversation& Conversation::receive_all() { return add({NetStep::Kind::receive_all}); }

Conversation& Conversation::send(std::string bytes) {
  return add({NetStep::Kind::send, std::move(bytes)});
}

Conversation& Conversation::send_in_pieces(std::string bytes, std::size_t size,
                                           std::chrono::milliseconds pause) {
  if (size == 0) throw Error("Conversation::send_in_pieces: a piece is at least 1 byte");
  return add({NetStep::Kind::send, std::move(bytes), size, pause});
}

Conversation& Conversation::delay(std::chrono::milliseconds span) {
  return add({.kind = NetStep::Kind::delay, .pause = span});
}

Conversation& Conversation::reset() { return add({NetStep::Kind::reset}); }

/// The thread only waits and calls `catch_up`. The test's thread calls it too before it looks, so
/// what a client has sent is never missed for want of a turn.
class ScriptedNet::Server {
 public:
  explicit Server(Position position)
      : position_(position), thread_(detail::os::start_background_thread([this] { serve(); })) {}

  ~Server() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
      wake();
    }
    thread_.join();
    detail::check_script([this] { check(); });
  }

  std::uint16_t port() const { return listener_.port; }

  void script(const Conversation& conversation, Position position) {
    const std::lock_guard lock(mutex_);
    catch_up_and_wake();
    scripts_.push_back({conversation.steps(), position});
  }

  std::vector<std::string> requests() {
    const std::lock_guard lock(mutex_);
    catch_up_and_wake();
    std::vector<std::string> sent;
    sent.reserve(clients_.size());
    for (const Client& client : clients_) sent.push_back(client.connection.received());
    return sent;
  }

 private:
  struct Script {
    std::vector<NetStep> steps;
    Position position;
  };
  struct Client {
    ScriptedConnection connection;
    std::optional<Position> scripted_at;
  };

  void catch_up() {
    while (detail::os::Descriptor socket = detail::os::accept_connection(listener_.socket.get())) {
      open_.push_back(clients_.size());
      if (scripts_used_ < scripts_.size()) {
        Script& next = scripts_[scripts_used_++];
        clients_.push_back({{std::move(socket), std::move(next.steps)}, next.position});
      } else {
        clients_.push_back({{std::move(socket), {{NetStep::Kind::reset}}}, std::nullopt});
      }
    }
    for (const std::size_t i : open_) clients_[i].connection.advance();
    std::erase_if(open_, [&](std::size_t i) { return !clients_[i].connection.is_open(); });
  }

  void catch_up_and_wake() {
    catch_up();
    wake();
  }

  /// At most one byte is ever in the pipe, so neither end blocks.
  void wake() {
    if (!std::exchange(woken_, true)) detail::os::write_all(wakeup_.write.get(), "!");
  }

  void serve() {
    std::unique_lock lock(mutex_);
    try {
      while (!stopping_) {
        char byte = 0;
        if (std::exchange(woken_, false)) detail::os::read_some(wakeup_.read.get(), {&byte, 1});
        catch_up();
        wait_for_work(lock);
      }
    } catch (const std::exception& error) {
      if (!lock) lock.lock();
      trouble_ = error.what();
    }
  }

  void wait_for_work(std::unique_lock<std::mutex>& lock) {
    using std::chrono::microseconds;
    std::vector<detail::os::Interest> interests = {{wakeup_.read.get()}, {listener_.socket.get()}};
    microseconds limit = std::chrono::hours(1);
    for (const std::size_t i : open_) {
      const ScriptedConnection& connection = clients_[i].connection;
      connection.add_interests(interests);
      if (const auto time = connection.wakes_at()) {
        const auto left = std::chrono::ceil<microseconds>(*time - ScriptedConnection::Clock::now());
        limit = std::clamp(left, microseconds(0), limit);
      }
    }
    lock.unlock();
    detail::os::wait_for(interests, limit);
    lock.lock();
  }

  void check() {
    if (!trouble_.empty()) {
      detail::fail_unforeseen(position_, "ScriptedNet stopped serving: " + trouble_);
    }
    catch_up();
    for (std::size_t i = 0; i < clients_.size(); ++i) check_client(clients_[i], i + 1);
    for (std::size_t i = scripts_used_; i < scripts_.size(); ++i) {
      detail::fail_unused(
          scripts_[i].position,
          fmt::format("ScriptedNet has an unused conversation: connection {} never came", i + 1));
    }
  }

  void check_client(Client& client, std::size_t number) const {
    ScriptedConnection& connection = client.connection;
    connection.finish();
    if (!client.scripted_at) {
      detail::fail_unforeseen(position_,
                              fmt::format("ScriptedNet did not foresee connection {}", number));
    } else if (connection.fell_short()) {
      detail::fail_unused(*client.scripted_at,
                          fmt::format("ScriptedNet has an unused step on connection {}: {}", number,
                                      connection.problem()));
    } else if (!connection.problem().empty()) {
      detail::fail_unforeseen(*client.scripted_at,
                              fmt::format("ScriptedNet did not foresee this on connection {}: {}",
                                          number, connection.problem()));
    }
  }

  Position position_;
  detail::os::LoopbackListener listener_ = detail::os::listen_on_loopback();
  detail::os::Pipe wakeup_ = detail::os::make_pipe();
  std::mutex mutex_;
  std::vector<Script> scripts_;
  std::size_t scripts_used_ = 0;
  std::vector<Client> clients_;
  /// Indices of the clients that are still connected.
  std::vector<std::size_t> open_;
  std::string trouble_;
  bool woken_ = false;
  bool stopping_ = false;
  detail::LastCheck if_leaked_{[this] {
    const std::lock_guard lock(mutex_);
    check();
    wake();
  }};
  std::thread thread_;
};

ScriptedNet::ScriptedNet(Position position) : server_(std::make_unique<Server>(position)) {}

ScriptedNet::~ScriptedNet() = default;

ScriptedNet& ScriptedNet::accept(const Conversation& conversation, Position position) {
  const detail::OwnWork exempt;  // It may do the peer's work, which is no part of the test's.
  server_->script(conversation, position);
  return *this;
}

std::uint16_t ScriptedNet::port() const { return server_->port(); }

std::string ScriptedNet::address() const { return fmt::format("{}:{}", host(), port()); }

std::vector<std::string> ScriptedNet::requests() const {
  const detail::OwnWork exempt;
  return server_->requests();
}

}  // namespace assay
