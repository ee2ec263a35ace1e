#include "assay/system/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

#include "assay/base/format.hpp"

namespace assay::detail::os {

void throw_errno(std::string_view action, std::string_view subject) {
  const int code = errno;
  throw error("cannot {}{}{}: {}", action, subject.empty() ? "" : " ", subject,
              std::strerror(code));
}

void Descriptor::close() {
  if (number_ < 0) return;
  const int before = errno;
  ::close(release());
  errno = before;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void set_blocking(int descriptor, bool blocking) {
  const int flags = fcntl(descriptor, F_GETFL);
  const int wanted = blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK;
  if (wanted != flags) fcntl(descriptor, F_SETFL, wanted);
}

void duplicate(int from, int to) {
  if (dup2(from, to) < 0) throw_errno("redirect a descriptor");
}

std::uint64_t pipe_id(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode) ? status.st_ino : 0;
}

std::optional<std::size_t> read_some(int descriptor, std::span<char> buffer) {
  const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()));
  if (count >= 0) return static_cast<std::size_t>(count);
  if (errno == EAGAIN) return std::nullopt;
  if (errno == ECONNRESET) return 0;
  throw_errno("read");
}

std::string read_to_end(int descriptor, std::string_view subject) {
  struct stat status {};
  fstat(descriptor, &status);
  // One byte more than a file's size, so that the read which finds the end has room.
  std::string bytes(status.st_size > 0 ? static_cast<std::size_t>(status.st_size) + 1 : 2048, '\0');
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, &bytes[size], bytes.size() - size));
    if (count < 0) throw_errno("read", subject);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += static_cast<std::size_t>(count);
  }
}

std::size_t write_some(int descriptor, std::string_view bytes) {
  const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
  if (count >= 0) return static_cast<std::size_t>(count);
  if (errno != EAGAIN && errno != EINTR) throw_errno("write to", "a pipe");
  return 0;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      Interest room{.descriptor = descriptor, .for_writing = true};
      wait_for({&room, 1}, std::chrono::microseconds(-1));
    } else {
      return false;
    }
  }
  return true;
}

void wait_for(std::span<Interest> interests, std::chrono::microseconds limit) {
  std::vector<pollfd> polled;
  polled.reserve(interests.size());
  for (const Interest& interest : interests) {
    const short events = interest.for_writing ? POLLOUT : POLLIN;
    polled.push_back({interest.descriptor, events, 0});
  }
  const timespec time{limit.count() / 1'000'000, limit.count() % 1'000'000 * 1000};
  if (ppoll(polled.data(), polled.size(), limit.count() < 0 ? nullptr : &time, nullptr) < 0 &&
      errno != EINTR) {
    throw_errno("wait for input");
  }
  for (std::size_t i = 0; i < polled.size(); ++i) interests[i].ready = polled[i].revents != 0;
}

}  // namespace assay::detail::os
