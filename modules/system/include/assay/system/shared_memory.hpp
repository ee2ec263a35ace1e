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
