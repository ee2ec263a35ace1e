// Short transfers and failures in mid-stream, which real files and sockets give only by chance.
#pragma once

#include <cerrno>
#include <cstddef>
#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "assay/base/error.hpp"

namespace assay {

/// A byte stream in memory that transfers short and fails on request. `read`, `write` and `flush`
/// follow POSIX: a failure is -1, with errno set. A bad range, or a count that would overflow,
/// throws Error and changes nothing. It is for one thread at a time.
class FakeStream {
 public:
  explicit FakeStream(std::string text = {});
  ~FakeStream();
  FakeStream(const FakeStream&) = delete;
  FakeStream& operator=(const FakeStream&) = delete;

  std::string input;         ///< What reads return. Append to it at any time.
  std::size_t position = 0;  ///< In `input`, of the next byte to be read.
  std::string output;        ///< What was written.

  /// The number of bytes moved; 0 at the end of `input`.
  std::ptrdiff_t read(void* into, std::size_t count);
  std::ptrdiff_t read(std::span<char> into) { return read(into.data(), into.size()); }
  std::ptrdiff_t read(std::span<char> into, std::size_t offset, std::size_t count);

  std::ptrdiff_t write(const void* bytes, std::size_t count);
  std::ptrdiff_t write(std::string_view bytes) { return write(bytes.data(), bytes.size()); }
  std::ptrdiff_t write(std::string_view bytes, std::size_t offset, std::size_t count);

  int flush();

  /// The same stream for code that takes a std::istream or std::ostream. It has no buffer, retries
  /// short transfers, and turns a failure into badbit.
  std::iostream& stream();
  operator std::iostream&() { return stream(); }  // NOLINT(google-explicit-constructor)

  /// From now on, a call moves at most `bytes`.
  void limit(std::size_t bytes);
  /// Reads, writes and flushes so far, the failed ones too.
  std::size_t calls() const { return calls_; }

  /// `count` more calls succeed, and the one after fails, moving nothing. It replaces an earlier
  /// fault that has not happened yet.
  void fail_after(std::size_t count, std::error_code error);
  void fail_after(std::size_t count, std::errc error) {
    fail_after(count, std::make_error_code(error));
  }
  void fail_after(std::size_t count, int error = EIO) {
    fail_after(count, std::error_code(error, std::generic_category()));
  }
  /// Of the latest call; none if it succeeded.
  std::error_code error() const { return error_; }

 private:
  class Adapter;
  struct Fault {
    std::size_t at_call;
    std::error_code error;
  };
  /// Counts a call. False when it is the one to fail.
  bool begin_call();

  std::optional<std::size_t> limit_;
  std::size_t calls_ = 0;
  std::optional<Fault> fault_;
  std::error_code error_;
  std::shared_ptr<Adapter> adapter_;
};

}  // namespace assay
