// A test's output, in bounded memory however much it prints.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail {

/// Keeps the head and the tail of a stream.
class KeptOutput {
 public:
  explicit KeptOutput(std::size_t each_end) : each_end_(each_end) {}

  /// Returns the part of `bytes` that went into the head.
  std::string_view add(std::string_view bytes);
  std::string text() const { return head_ + rest(); }
  /// What follows the head, behind a line that says how much is missing.
  std::string rest() const;

 private:
  std::size_t each_end_;
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

/// A passing test's output is seldom read, and a run may hold a hundred thousand.
std::string abridged_passing_output(std::string_view output);

/// What of a test's output is also printed as it comes.
enum class Relay { nothing, kept, everything };

/// A test writes these into its output, where they keep their place among its bytes.
enum class OutputMark : char {
  hold = 'h',  ///< What follows is not shown before one of the next two.
  release = 'r',
  drop = 'd',    ///< What is held is not wanted.
  forget = 'f',  ///< Nothing so far is wanted.
};
/// Does nothing unless standard output is still the pipe `marked_output`.
void mark_output(OutputMark mark, std::uint64_t marked_output);

/// The pipe that a supervisor's tests write both of their streams to.
class OutputPipe {
 public:
  explicit OutputPipe(Relay relay);

  int write_end() const { return pipe_.write.get(); }
  int read_end() const { return pipe_.read.get(); }
  /// For Request::marked_output.
  std::uint64_t id() const { return tap ? 0 : id_; }
  /// Is given all the output, unless it is null.
  std::function<void(std::string_view)> tap;

  /// Reads some of what is there. False when there was nothing.
  bool pump();
  /// As if the test had printed it last.
  void append(std::string_view text);
  /// All that was kept since the last call.
  std::string take();
  /// What is being held, which is then no part of the above.
  std::string take_held();

 private:
  void drain();
  void add(std::string_view bytes);
  void obey(OutputMark mark);

  os::Pipe pipe_;
  Relay relay_;
  KeptOutput kept_;
  std::optional<KeptOutput> held_;
  std::uint64_t id_;
  std::string buffer_;
  /// The start of what may be a mark.
  std::string undecided_;
  bool line_is_open_ = false;
};

}  // namespace assay::detail
