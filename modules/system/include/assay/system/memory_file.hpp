// How a test reports to its supervisor: unlike a pipe, memory cannot be closed or blocked on. It is
// shared across fork and, by its descriptor, across exec. Only its start is mapped until more is
// needed, so it takes next to nothing from a test that limits its address space or locks its pages.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

class MemoryFile {
 public:
  /// Zeroed. It is smaller than `size` where this process may not make a file that large.
  explicit MemoryFile(std::size_t size);
  /// Maps the memory behind another process's `descriptor()`, and closes the descriptor.
  explicit MemoryFile(Descriptor from);
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  std::size_t size() const { return size_; }
  /// Its first bytes, of which there are at least `smallest`.
  char* start() const { return start_; }
  static constexpr std::size_t smallest = 512;
  /// Its start, mapped at least as far as `end`; null when it cannot be. An earlier result stays
  /// valid. Safe from any thread, and in a signal handler.
  char* reach(std::size_t end);
  /// Zeroes the first `size` bytes, giving whole pages back.
  void zero(std::size_t size);

  int descriptor() const { return descriptor_.get(); }
  void close_descriptor() { descriptor_.close(); }
  /// By which another process of this user can `open` it, while the descriptor stays open.
  std::string path() const;
  /// Empty when there is no such memory, or no longer.
  static Descriptor open(const std::string& path);
  /// Whether the process `id` has mapped one that the process `maker` made, as a fork of it has.
  static bool is_mapped_by(int id, int maker);

 private:
  void map_start();
  std::string name_;  ///< Where the system knows it by one.

  Descriptor descriptor_;
  std::size_t size_ = 0;
  char* start_ = nullptr;
  std::size_t start_size_ = 0;
  std::atomic<char*> whole_ = nullptr;
};

}  // namespace assay::detail::os
