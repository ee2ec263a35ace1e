#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// Puts a file in memory behind a standard descriptor while it lives. Unlike a pipe it never
/// fills, and needs no thread. Buffers above the descriptor are the caller's to flush.
class ReplacedStream {
 public:
  enum class Which { input, output, errors };

  explicit ReplacedStream(Which which, std::string_view content = {});
  ~ReplacedStream();
  ReplacedStream(const ReplacedStream&) = delete;
  ReplacedStream& operator=(const ReplacedStream&) = delete;

  std::string content() const;
  /// How far the input has been read.
  std::size_t position() const;
  /// Empties the file.
  void clear();

 private:
  int number_;
  Descriptor original_;  ///< Empty when the stream was closed.
  Descriptor file_;
};

/// Drops what the C library has read ahead from standard input, moving the descriptor back to the
/// first unread byte where it can, and clears the stream's end and error marks.
void give_back_read_ahead();

}  // namespace assay::detail::os
