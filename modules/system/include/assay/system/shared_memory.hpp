// How a fork hands back what must outlive its crash.
#pragma once

#include <cstddef>

namespace assay::detail::os {

/// Zeroed memory that stays shared across fork. Only the pages that are touched cost anything.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t size);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  char* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  char* data_;
  std::size_t size_;
};

}  // namespace assay::detail::os
