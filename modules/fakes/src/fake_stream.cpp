#include "assay/fakes/in_memory.hpp"

#include <algorithm>
#include <limits>

#include "assay/base/format.hpp"

namespace assay {
namespace {

/// Above this, a count is a negative number that was converted, and no result could report it.
void check_count(const char* member, std::size_t count) {
  if (count > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max())) {
    throw detail::error("FakeStream::{}: the count {} overflows; was it negative?", member, count);
  }
}

void check_buffer(const char* member, const void* buffer, std::size_t count) {
  check_count(member, count);
  if (buffer == nullptr && count > 0) {
    throw detail::error("FakeStream::{}: the buffer for {} bytes is null", member, count);
  }
}

void check_range(const char* member, std::size_t size, std::size_t offset, std::size_t count) {
  if (offset > size || count > size - offset) {
    throw detail::error("FakeStream::{}: {} bytes at offset {} are outside the buffer of {}",
                        member, count, offset, size);
  }
}

}  // namespace

/// Holds no bytes, so that the stream and the direct calls can be mixed.
class FakeStream::Adapter : private std::streambuf {
 public:
  explicit Adapter(FakeStream& owner) : owner_(owner), stream_(this) {}
  std::iostream& stream() { return stream_; }

 private:
  int_type underflow() override {
    if (owner_.position >= owner_.input.size()) return traits_type::eof();
    return traits_type::to_int_type(owner_.input[owner_.position]);
  }

  int_type uflow() override {
    char byte = 0;
    return xsgetn(&byte, 1) == 1 ? traits_type::to_int_type(byte) : traits_type::eof();
  }

  int_type pbackfail(int_type byte) override {
    if (owner_.position == 0 || owner_.position > owner_.input.size()) return traits_type::eof();
    const int_type last = traits_type::to_int_type(owner_.input[owner_.position - 1]);
    if (byte != traits_type::eof() && byte != last) return traits_type::eof();
    --owner_.position;
    return last;
  }

  std::streamsize showmanyc() override {
    const std::size_t size = owner_.input.size();
    return static_cast<std::streamsize>(size - std::min(size, owner_.position));
  }

  // A stream tells a failed read from the end only by an exception, which it turns into badbit.
  std::streamsize xsgetn(char* into, std::streamsize count) override {
    std::streamsize done = 0;
    while (done < count) {
      const std::ptrdiff_t moved = owner_.read(into + done, static_cast<std::size_t>(count - done));
      if (moved < 0) throw std::ios_base::failure("FakeStream::read failed", owner_.error());
      if (moved == 0) break;
      done += moved;
    }
    return done;
  }

  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    std::streamsize done = 0;
    while (done < count) {
      const std::ptrdiff_t moved =
          owner_.write(bytes + done, static_cast<std::size_t>(count - done));
      if (moved <= 0) break;
      done += moved;
    }
    return done;
  }

  int_type overflow(int_type byte) override {
    if (byte == traits_type::eof()) return traits_type::not_eof(byte);
    const char character = traits_type::to_char_type(byte);
    return xsputn(&character, 1) == 1 ? byte : traits_type::eof();
  }

  int sync() override { return owner_.flush(); }

  FakeStream& owner_;
  std::iostream stream_;
};

FakeStream::FakeStream(std::string text)
    : input(std::move(text)), adapter_(std::make_unique<Adapter>(*this)) {}

FakeStream::~FakeStream() = default;

std::iostream& FakeStream::stream() { return adapter_->stream(); }

bool FakeStream::begin_call() {
  const bool fails = fault_ && fault_->at_call == calls_;
  ++calls_;
  error_ = fails ? fault_->error : std::error_code();
  if (fails) errno = error_.value();
  return !fails;
}

std::ptrdiff_t FakeStream::read(void* into, std::size_t count) {
  check_buffer("read", into, count);
  if (!begin_call()) return -1;
  if (position >= input.size()) return 0;
  const std::size_t moved =
      input.copy(static_cast<char*>(into), std::min(count, limit_.value_or(count)), position);
  position += moved;
  return static_cast<std::ptrdiff_t>(moved);
}

std::ptrdiff_t FakeStream::read(std::span<char> into, std::size_t offset, std::size_t count) {
  check_range("read", into.size(), offset, count);
  return read(into.data() + offset, count);
}

std::ptrdiff_t FakeStream::write(const void* bytes, std::size_t count) {
  check_buffer("write", bytes, count);
  const std::size_t moved = std::min(count, limit_.value_or(count));
  if (moved > output.max_size() - output.size()) {
    throw detail::error("FakeStream::write: {} more bytes overflow the output", moved);
  }
  if (!begin_call()) return -1;
  if (moved > 0) output.append(static_cast<const char*>(bytes), moved);
  return static_cast<std::ptrdiff_t>(moved);
}

std::ptrdiff_t FakeStream::write(std::string_view bytes, std::size_t offset, std::size_t count) {
  check_range("write", bytes.size(), offset, count);
  return write(bytes.data() + offset, count);
}

int FakeStream::flush() { return begin_call() ? 0 : -1; }

void FakeStream::limit(std::size_t bytes) { limit_ = bytes; }

void FakeStream::fail_after(std::size_t count, std::error_code error) {
  check_count("fail_after", count);
  if (!error) throw Error("FakeStream::fail_after: 0 is no error; pass one such as EIO");
  fault_ = Fault{calls_ + count, error};
}

}  // namespace assay
