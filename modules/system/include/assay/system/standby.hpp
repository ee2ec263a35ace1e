// A copy of this process that can take its place, and that the program cannot notice until then:
// `wait` does not see it, it takes no signal, and it holds no descriptor but the standard three. So
// a pipe, socket or lock that the program closes is closed at once. The copy gets the descriptors
// back, over a socket, only if it takes over.
#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <vector>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

class Standby {
 public:
  /// Returns twice, like fork. Call it on the main thread.
  Standby();
  ~Standby() { dismiss(); }
  Standby(const Standby&) = delete;
  Standby& operator=(const Standby&) = delete;

  bool is_copy() const { return is_copy_; }

  /// In the original: ends the copy, and drops a `stop_signal()` that it sent at the last moment.
  void dismiss();
  /// In the original: gives way to the copy, and in the end exits with its status. The other
  /// threads are sent `stop_signal()`, whose handler must hold them. Returns only if the program
  /// has closed the socket. Safe in a signal handler.
  void hand_over();

  /// The rest is for the copy. This becomes readable when `is_called` has news.
  int descriptor() const { return socket_.get(); }
  /// Whether the original is handing over. Ends the copy if it was dismissed or the original has
  /// died. Never waits.
  bool is_called();
  /// Returns in a process that has the original's temporary folders, and those of its descriptors
  /// that are still as they were when the copy was made. Any other leads to /dev/null.
  void take_over();

 private:
  struct FileIdentity {
    std::uint64_t device;
    std::uint64_t inode;
    bool operator==(const FileIdentity&) const = default;
  };
  struct Lent {
    int number;
    int flags;
    std::optional<FileIdentity> file;
  };
  static std::optional<FileIdentity> identity_of(int descriptor);
  void stand_by();
  void reclaim_descriptors();

  Descriptor socket_;
  std::optional<FileIdentity> socket_file_;
  int original_;
  int copy_ = 0;
  bool is_copy_ = false;
  sigset_t blocked_signals_{};
  std::vector<Lent> lent_;
};

/// Holds the calling thread until the process ends. Safe in a signal handler.
[[noreturn]] void hold_thread();

}  // namespace assay::detail::os
