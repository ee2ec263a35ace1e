// Standard streams that lead to memory for a while. Buffers above the descriptors are the caller's
// to flush.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// Puts `replacement` behind the standard descriptor `number` while it lives.
class ReplacedStream {
 public:
  ReplacedStream(int number, const Descriptor& replacement);
  ~ReplacedStream();
  ReplacedStream(const ReplacedStream&) = delete;
  ReplacedStream& operator=(const ReplacedStream&) = delete;

  /// Safe in a signal handler. Returns the standard descriptor.
  int restore() const;

 private:
  int number_;
  Descriptor original_;  ///< Empty when the stream was closed.
};

class FedInput {
 public:
  explicit FedInput(std::string_view content);
  /// How far it has been read.
  std::size_t position() const;

 private:
  Descriptor file_;
  ReplacedStream replaced_;
};

class Funnel;

class CapturedOutput {
 public:
  explicit CapturedOutput(int number);
  ~CapturedOutput();
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;

  std::string content() const;
  void clear();

  /// For a process that is ending: puts back each stream that it has captured, and prints what was
  /// written to it. Safe in a signal handler.
  static void spill_all();

 private:
  /// The size of the file, once all that was written is in it.
  std::size_t drained_size() const;

  Descriptor file_;
  std::unique_ptr<Funnel> funnel_;
  std::size_t cleared_ = 0;
  int owner_;
  std::optional<ReplacedStream> replaced_;
  CapturedOutput* older_ = nullptr;
};

/// Drops what the C library has read ahead from standard input, moving the descriptor back to the
/// first unread byte where it can, and clears the stream's end and error marks.
void give_back_read_ahead();

}  // namespace assay::detail::os
