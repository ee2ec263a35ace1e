// A program that ignores SIGCHLD, as servers do, has the kernel throw its children's statuses away.
// Assay needs those of the children that it starts in such a program.
#pragma once

namespace assay::detail::os {

/// While any lives, SIGCHLD is not ignored. The last to go reaps what the kernel would have.
class KeptStatuses {
 public:
  KeptStatuses();
  ~KeptStatuses();
  KeptStatuses(const KeptStatuses&) = delete;
  KeptStatuses& operator=(const KeptStatuses&) = delete;

  /// In a fork, which has none of those children: the program's own handling is back.
  static void forget_all();

 private:
  int process_ = 0;  ///< The one that counts it; 0 where SIGCHLD was not ignored.
};

}  // namespace assay::detail::os
