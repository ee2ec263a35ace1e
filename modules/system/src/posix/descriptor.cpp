#include "assay/system/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <climits>

#include "../file_calls.hpp"
#include "posix.hpp"

namespace assay::detail::os {

void Descriptor::close() {
  if (number_ < 0) return;
  const int before = errno;
  ::close(release());
  errno = before;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (!open_pipe(ends)) throw_errno("make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Pipe make_input_pipe() {
  Pipe pipe = make_pipe();
  set_blocking(pipe.write.get(), false);
  return pipe;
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
  const auto status = status_of(descriptor);
  return status && status->kind == EntryStatus::Kind::pipe ? status->id : 0;
}

std::ptrdiff_t read_bytes(int descriptor, std::span<char> buffer) {
  return retried([&] { return read(descriptor, buffer.data(), buffer.size()); });
}

std::optional<std::size_t> read_arrived(int descriptor, std::span<char> buffer) {
  const std::ptrdiff_t count = read_bytes(descriptor, buffer);
  if (count >= 0) return static_cast<std::size_t>(count);
  if (errno != EAGAIN) throw_errno("read");
  return std::nullopt;
}

std::size_t write_some(int descriptor, std::string_view bytes) {
  const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
  if (count >= 0) return static_cast<std::size_t>(count);
  if (errno != EAGAIN && errno != EINTR) throw_errno("write to", "a pipe");
  return 0;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = retried([&] { return write(descriptor, bytes.data(), bytes.size()); });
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
  const std::int64_t rounded = std::chrono::ceil<std::chrono::milliseconds>(limit).count();
  const int time =
      limit.count() < 0 ? -1 : static_cast<int>(std::min<std::int64_t>(rounded, INT_MAX));
  if (poll(polled.data(), static_cast<nfds_t>(polled.size()), time) < 0 && errno != EINTR) {
    throw_errno("wait for input");
  }
  for (std::size_t i = 0; i < polled.size(); ++i) interests[i].ready = polled[i].revents != 0;
}

}  // namespace assay::detail::os
