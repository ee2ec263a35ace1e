#include "assay/system/replaced_stream.hpp"

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace assay::detail::os {
namespace {

/// Never a standard descriptor, even when one of those is closed.
Descriptor copy_above_standard(int descriptor) {
  return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

}  // namespace

ReplacedStream::ReplacedStream(Which which, std::string_view content)
    : number_(static_cast<int>(which)), original_(copy_above_standard(number_)) {
  if (!original_ && errno != EBADF) throw_errno("keep", "a standard stream");
  {
    const Descriptor made(::memfd_create("assay-stream", MFD_CLOEXEC));
    if (made) file_ = copy_above_standard(made.get());
  }
  // Appending keeps the writes of several processes from landing on each other.
  if (!file_ || !write_all(file_.get(), content) || ::lseek(file_.get(), 0, SEEK_SET) != 0 ||
      ::fcntl(file_.get(), F_SETFL, O_APPEND) != 0 || ::dup2(file_.get(), number_) < 0) {
    throw_errno("replace", "a standard stream");
  }
}

ReplacedStream::~ReplacedStream() {
  if (original_) {
    ::dup2(original_.get(), number_);
  } else {
    ::close(number_);
  }
}

std::string ReplacedStream::content() const {
  struct stat status {};
  if (::fstat(file_.get(), &status) != 0) throw_errno("measure", "a captured stream");
  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        ::pread(file_.get(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) throw_errno("read", "a captured stream");
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

std::size_t ReplacedStream::position() const {
  return static_cast<std::size_t>(::lseek(file_.get(), 0, SEEK_CUR));
}

void ReplacedStream::clear() {
  if (::ftruncate(file_.get(), 0) != 0) throw_errno("empty", "a captured stream");
}

void give_back_read_ahead() {
  std::fflush(stdin);
  ::__fpurge(stdin);
  std::clearerr(stdin);
}

}  // namespace assay::detail::os
