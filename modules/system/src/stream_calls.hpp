// What each system provides for replacing a standard stream.
#pragma once

#include <memory>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// Empty and in no folder. It is never a standard descriptor, even when one of those is closed.
Descriptor make_stream_file();

/// Empties the C library's buffer of standard input.
void drop_read_ahead();

/// The way from a captured stream into a file.
class Funnel {
 public:
  explicit Funnel(int file);
  ~Funnel();
  Funnel(const Funnel&) = delete;
  Funnel& operator=(const Funnel&) = delete;

  const Descriptor& mouth() const { return mouth_; }

  /// Until all that was written is in the file. False if it never will be. Safe in a signal
  /// handler.
  bool wait_until_drained() const;

 private:
  Descriptor mouth_;
  [[maybe_unused]] int drainer_ = 0;
  [[maybe_unused]] int owner_ = 0;
};

/// Never a standard descriptor.
Descriptor copy_above_standard(int descriptor);

}  // namespace assay::detail::os
