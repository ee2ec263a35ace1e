#include "assay/system/replaced_stream.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "../stream_calls.hpp"

namespace assay::detail::os {

Descriptor copy_above_standard(int descriptor) {
  return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

ReplacedStream::ReplacedStream(int number, const Descriptor& replacement)
    : number_(number), original_(copy_above_standard(number)) {
  if (!original_ && errno != EBADF) throw_errno("keep", "a standard stream");
  if (::dup2(replacement.get(), number) < 0) throw_errno("replace", "a standard stream");
}

int ReplacedStream::restore() const {
  if (original_) {
    ::dup2(original_.get(), number_);
  } else {
    ::close(number_);
  }
  return number_;
}

}  // namespace assay::detail::os
