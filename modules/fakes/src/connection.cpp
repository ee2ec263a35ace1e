#include "connection.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/fakes/script.hpp"
#include "assay/system/loopback.hpp"

namespace assay::detail {
namespace {

std::string describe_wanted(const NetStep& step) {
  if (step.kind == NetStep::Kind::receive) return counted(step.count, "byte");
  return (step.kind == NetStep::Kind::expect ? "" : "bytes up to ") + show_bytes(step.bytes);
}

}  // namespace

void ScriptedConnection::advance() {
  if (!socket_) return;
  client_done_ = client_done_ || !os::receive_arrived(socket_.get(), received_);
  for (; step_ < steps_.size(); ++step_) {
    if (!take(steps_[step_])) return;
    progress_ = 0;
  }
  os::finish_sending(socket_.get());
  if (!unread().empty()) {
    give_up(fmt::format("the client sent {} after the last step", show_bytes(unread())));
  } else if (client_done_) {
    socket_.close();
  }
}

void ScriptedConnection::finish() {
  finishing_ = true;
  advance();
  socket_.close();
}

void ScriptedConnection::add_interests(std::vector<os::Interest>& interests) const {
  if (!client_done_) interests.push_back({.descriptor = socket_.get()});
  if (blocked_sending_) interests.push_back({.descriptor = socket_.get(), .for_writing = true});
}

bool ScriptedConnection::take(const NetStep& step) {
  switch (step.kind) {
    case NetStep::Kind::send:
      return finishing_ || send(step);
    case NetStep::Kind::delay:
      return finishing_ || wait(step.pause);
    case NetStep::Kind::reset:
      hang_up();
      return false;
    case NetStep::Kind::receive_all:
      consumed_ = received_.size();
      return client_done_ || finishing_;
    default:
      if (take_bytes(step)) return true;
      if (socket_ && (client_done_ || finishing_)) {
        fell_short_ = true;
        give_up(fmt::format("it waited for {}, and the client sent {}", describe_wanted(step),
                            unread().empty() ? "no more" : "only " + show_bytes(unread())));
      }
      return false;
  }
}

bool ScriptedConnection::take_bytes(const NetStep& step) {
  const std::string_view bytes = unread();
  std::size_t length = step.count;
  if (step.kind == NetStep::Kind::expect) {
    length = step.bytes.size();
    const std::string_view fresh = bytes.substr(0, length).substr(progress_);
    if (step.bytes.compare(progress_, fresh.size(), fresh) != 0) {
      give_up(fmt::format("the client sent {}\nThe script has {}", show_bytes(bytes),
                          show_bytes(step.bytes)));
      return false;
    }
    progress_ += fresh.size();
  } else if (step.kind == NetStep::Kind::receive_until) {
    const std::size_t found = bytes.find(step.bytes, progress_);
    progress_ = bytes.size() - std::min(bytes.size(), step.bytes.size());
    if (found == std::string_view::npos) return false;
    length = found + step.bytes.size();
  }
  if (bytes.size() < length) return false;
  consumed_ += length;
  return true;
}

bool ScriptedConnection::send(const NetStep& step) {
  const std::size_t piece = step.count == 0 ? step.bytes.size() : step.count;
  blocked_sending_ = false;
  while (progress_ < step.bytes.size()) {
    if (progress_ > 0 && progress_ % piece == 0 && !wait(step.pause)) return false;
    const std::optional<std::size_t> sent = os::send_what_fits(
        socket_.get(), std::string_view(step.bytes).substr(progress_, piece - progress_ % piece));
    if (!sent) break;  // A client may leave without its answer.
    if (*sent == 0) {
      blocked_sending_ = true;
      return false;
    }
    progress_ += *sent;
  }
  return true;
}

bool ScriptedConnection::wait(std::chrono::milliseconds span) {
  const Clock::time_point now = Clock::now();
  if (!wakes_at_) wakes_at_ = now + std::min(span, longest_delay);
  if (now < *wakes_at_) return false;
  wakes_at_.reset();
  return true;
}

void ScriptedConnection::give_up(std::string problem) {
  problem_ = std::move(problem);
  hang_up();
}

void ScriptedConnection::hang_up() {
  os::reset_connection(socket_.get());
  socket_.close();
}

}  // namespace assay::detail
