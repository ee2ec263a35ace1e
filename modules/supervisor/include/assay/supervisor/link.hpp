// The side of supervision that runs in the test's own process.
#pragma once

#include <memory>
#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

/// Set while `assay update` runs the tests.
inline constexpr const char* updating_variable = "ASSAY_UPDATING";

/// Holds the descriptors of the journal and, for a warm parent, of its channel.
inline constexpr const char* link_variable = "ASSAY_SUPERVISOR";

/// Holds a path to the journal, for a `main` that starts itself again and so loses its link.
inline constexpr const char* journal_variable = "ASSAY_JOURNAL";

/// What a warm parent sends when a test that it forked has ended.
struct WarmReply {
  os::ExitStatus status;
  bool left_processes = false;
};

/// Writes the event of a process that `signal` is ending. Safe in a signal handler.
void write_last_words(EventSink& sink, int signal);

/// A process's link to its supervisor. There is at most one, and it lasts as long as the process.
class Link final : public EventSink {
 public:
  /// Null when nothing supervises this process.
  static Link* current();
  /// Links a process that a supervisor has started with exec, and leaves any other alone.
  static void attach_if_supervised();
  /// Links a process that a supervisor has just forked.
  static void attach(std::unique_ptr<Journal> journal);
  /// Makes `link`, which may be null, the current one, and returns the one that was.
  static Link* replace(Link* link);

  /// Does nothing in a process that the test itself has forked: it has no say in the outcome.
  void write(Event event, std::string_view payload = {}) override;
  bool is_the_tests_process() const;
  /// Makes this fork the test's process, if `original` was.
  void take_over_from(int original);

  const Request& request() const { return request_; }
  Clock::time_point requested_at() const { return requested_at_; }

  /// If the supervisor asked for a warm parent at `point`, becomes one: calls `prepare`, then forks
  /// for this request and each later one, and returns true in the forks only. `prepare` may instead
  /// name an obstacle. Where there is one, or forks would share something, this process tells the
  /// supervisor and goes on to run the one test itself. `choose` is called before each later fork.
  bool become_warm_parent(WarmPoint point, FunctionRef<std::string()> prepare = {},
                          FunctionRef<void()> choose = {});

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
