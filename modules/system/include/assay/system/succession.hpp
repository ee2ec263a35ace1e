// A fork can go on as the program, with all that it has changed. Whoever started the program still
// waits for the first process, so that one stays as a stand-in: it holds nothing open, passes
// signals on, and ends as its heir does. A later heir answers to the same stand-in, so a thousand
// successions leave two processes.
#pragma once

#include <memory>

#include "assay/system/descriptor.hpp"
#include "assay/system/shared_memory.hpp"

namespace assay::detail::os {

/// As `process_id`, but an heir keeps that of the process whose place it took.
int lasting_id();

/// Whether this process has a child that `wait` would see, and that an heir could not wait for.
bool has_own_children();

/// Waits until a helper process that is ending has gone, even if it was started before this process
/// became an heir. Safe in a signal handler.
void wait_for_helper(int id);

/// Made before the fork.
class Succession {
 public:
  Succession();

  /// In the fork, before it lets the parent `give_way`: it no longer dies with the parent.
  static void stand_ready();
  /// In the parent: closes every descriptor, and ends or becomes the stand-in. What is still
  /// written to the pipe `output` is passed on to standard output.
  [[noreturn]] void give_way(int heir, Pipe output);
  /// In the fork, once the parent's descriptors are closed.
  void take_over();

 private:
  int parent_;
  int lasting_id_;
  std::unique_ptr<SharedMemory> new_line_;  ///< For the parent, if it becomes a stand-in.
};

}  // namespace assay::detail::os
