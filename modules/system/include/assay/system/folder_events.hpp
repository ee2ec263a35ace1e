// Hearing at once that something in a folder has changed. Only Linux tells; elsewhere no folder can
// be added, and the caller has to look for itself.
#pragma once

#include <map>
#include <set>
#include <string>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

class FolderEvents {
 public:
  FolderEvents();

  /// The folder's own entries, and nothing below them. False when it will not be told of.
  bool add(const std::string& folder);
  /// Readable when `take` has something to give. It is negative where the system has no events.
  int descriptor() const { return events_.get(); }
  /// The folders that may have changed since the last call. It does not wait.
  std::set<std::string> take();

 private:
  Descriptor events_;
  std::map<int, std::set<std::string>> folders_;
};

}  // namespace assay::detail::os
