// The side of supervision that runs in the test's own process.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

/// Set while `assay update` runs the tests.
inline constexpr const char* updating_variable = "ASSAY_UPDATING";

/// Holds the descriptors of the journal and, for a warm parent, of its channel. For a process of
/// another system, which inherits none, it holds a word instead.
inline constexpr const char* link_variable = "ASSAY_SUPERVISOR";

/// Holds a path to the journal, for a process of the test that exec has left without a link.
inline constexpr const char* journal_variable = "ASSAY_JOURNAL";

/// What a warm parent sends when a test that it forked has ended. Its size is the same for every
/// size of pointer.
struct alignas(8) WarmReply {
  os::ExitStatus status;
  bool left_processes = false;
};

/// A process's link to its supervisor. There is at most one, and it lasts as long as the process.
class Link final : public EventSink {
 public:
  /// Null when nothing supervises this process.
  static Link* current();
  /// Links a process that a supervisor has started with exec, and leaves any other alone.
  static void attach_if_supervised();
  /// Links a process that a supervisor has just forked.
  static void attach(std::unique_ptr<Journal> journal);
  /// The request of the supervised process that has started this one, if any has.
  static std::optional<Request> inherited_request();

  /// A process that the test itself has forked can only add failures.
  void write(Event event, std::string_view payload = {}) override;
  bool is_the_tests_process() const;
  /// Makes this fork the test's process, if `original` was.
  void take_over_from(int original);

  Journal& journal() { return *journal_; }
  const Request& request() const { return request_; }
  Clock::time_point requested_at() const { return requested_at_; }

  bool wants_warm_parent(WarmPoint point) const { return request_.warm_point == point && channel_; }
  /// Tells the supervisor why not. This process goes on to run its one test itself.
  void decline_warm_parent(const std::string& obstacle);
  /// Forks for this request and each later one, and returns in the forks only. It calls `prepare`
  /// before each fork.
  void become_warm_parent(FunctionRef<void()> prepare = {});

  /// `action` runs, in the signal handler, after a dying process has written its stack trace.
  static void before_death(void (*action)());

 private:
  Link() = default;
  static void on_death(int signal);

  std::unique_ptr<Journal> journal_;
  os::Channel channel_;
  Request request_;
  std::vector<std::string> variables_;
  Clock::time_point requested_at_;
};

}  // namespace assay::detail
