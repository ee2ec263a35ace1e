#include "assay/system/descriptor.hpp"

#include <cerrno>
#include <cstring>

#include "assay/base/format.hpp"
#include "file_calls.hpp"

namespace assay::detail::os {

void throw_errno(std::string_view action, std::string_view subject) {
  const int code = errno;
  throw error("cannot {}{}{}: {}", action, subject.empty() ? "" : " ", subject,
              std::strerror(code));
}

std::size_t read_some(int descriptor, std::span<char> buffer) {
  const std::ptrdiff_t count = read_bytes(descriptor, buffer);
  if (count < 0 && errno != ECONNRESET) throw_errno("read");
  return count < 0 ? 0 : static_cast<std::size_t>(count);
}

std::string read_to_end(int descriptor, std::string_view subject) {
  const auto known = static_cast<std::size_t>(status_of(descriptor).value_or(EntryStatus()).size);
  // One byte more than a file's size, so that the read which finds the end has room.
  std::string bytes(known > 0 ? known + 1 : 2048, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const std::ptrdiff_t count = read_bytes(descriptor, std::span(bytes).subspan(size));
    if (count < 0) throw_errno("read", subject);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += static_cast<std::size_t>(count);
  }
}

}  // namespace assay::detail::os
