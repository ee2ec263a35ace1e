// A process that a supervisor has started with exec: one test, or a warm parent and its forks.
#pragma once

#include <optional>
#include <string>

#include "assay/supervisor/link.hpp"
#include "assay/supervisor/watch.hpp"

namespace assay::detail {

class StartedProcess final : public RunningTest {
 public:
  /// With a `channel`, the process was asked to become a warm parent, and may decline.
  StartedProcess(os::Child child, os::Channel channel, std::string key)
      : child_(std::move(child)), channel_(std::move(channel)), key_(std::move(key)) {}

  /// Whether it is a warm parent for `key` that waits for another request, with nothing left over
  /// from the last.
  bool is_ready_for(const std::string& key) const { return ready_ && key == key_; }
  /// False when it has died meanwhile.
  bool fork_again();
  int id() const { return child_.id(); }

  int descriptor() override { return channel_ ? channel_.descriptor() : child_.descriptor(); }
  std::optional<os::ExitStatus> poll(bool has_news) override;
  os::ExitStatus kill() override;

 private:
  ChildTest child_;
  os::Channel channel_;
  std::string key_;
  bool ready_ = false;
};

}  // namespace assay::detail
