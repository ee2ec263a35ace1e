// How a test reports to its supervisor: unlike a pipe, memory cannot be closed, filled or blocked
// on.
#pragma once

#include <cstddef>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// Zeroed memory that stays shared across fork, so that what a child wrote outlives its crash.
/// Only the pages that are touched cost anything.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t size);
  /// Maps the memory behind another process's `descriptor()`, and closes the descriptor.
  SharedMemory(Descriptor from, std::size_t size);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  char* data() const { return data_; }
  std::size_t size() const { return size_; }
  /// For a program that is started with exec.
  int descriptor() const { return descriptor_.get(); }
  /// By which another process of this user can `open` it, while the descriptor stays open.
  std::string path() const;
  /// Empty when there is no such memory, or no longer.
  static Descriptor open(const std::string& path);
  void close_descriptor() { descriptor_.close(); }
  /// Zeroes the first `size` bytes, giving whole pages back.
  void zero(std::size_t size);

 private:
  void map();

  Descriptor descriptor_;
  std::size_t size_;
  char* data_ = nullptr;
};

}  // namespace assay::detail::os
