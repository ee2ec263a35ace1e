// This process's end of a pipe is made for overlapped calls, since only those can be waited for.
#include "assay/system/descriptor.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <vector>

#include "../file_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/channel.hpp"
#include "win32.hpp"

namespace assay::detail::os {

namespace {

constexpr DWORD pipe_room = 64 << 10;

bool is_socket(int descriptor) { return descriptor % 4 == socket_tag; }

bool is_pipe(int descriptor) { return GetFileType(handle_of(descriptor)) == FILE_TYPE_PIPE; }

/// This process's end, and then the other.
std::pair<Descriptor, Descriptor> make_named_pipe(DWORD own_access, DWORD mode, DWORD other_access,
                                                  DWORD other_flags) {
  static std::atomic<unsigned> count = 0;
  const std::wstring name = widened(
      fmt::format(R"(\\.\pipe\assay-{}-{}-{})", GetCurrentProcessId(), GetTickCount64(), ++count));
  Descriptor own = own_handle(
      CreateNamedPipeW(name.c_str(), own_access | FILE_FLAG_FIRST_PIPE_INSTANCE,
                       mode | PIPE_REJECT_REMOTE_CLIENTS, 1, pipe_room, pipe_room, 0, nullptr));
  if (!own) throw_errno("make a pipe");
  Descriptor other = own_handle(
      CreateFileW(name.c_str(), other_access, 0, nullptr, OPEN_EXISTING, other_flags, nullptr));
  if (!other) throw_errno("make a pipe");
  return {std::move(own), std::move(other)};
}

/// Reads or writes, and waits for that whether or not the handle is an overlapped one.
template <class Call, class Byte>
std::ptrdiff_t transfer(Call call, int descriptor, Byte* bytes, std::size_t size) {
  const HANDLE handle = handle_of(descriptor);
  const auto wanted = static_cast<DWORD>(std::min<std::size_t>(size, 1U << 30U));
  DWORD count = 0;
  if (!is_pipe(descriptor))
    return succeeded(call(handle, bytes, wanted, &count, nullptr))
               ? static_cast<std::ptrdiff_t>(count)
               : -1;
  const Descriptor done = own_handle(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED request{};
  request.hEvent = handle_of(done);
  const bool has_worked =
      call(handle, bytes, wanted, &count, &request) ||
      (GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(handle, &request, &count, TRUE));
  return succeeded(has_worked) ? static_cast<std::ptrdiff_t>(count) : -1;
}

/// Or has ended.
bool has_bytes(int pipe) {
  DWORD waiting = 0;
  return !PeekNamedPipe(handle_of(pipe), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0;
}

/// What one `wait_for` waits on. A read of no bytes ends when a pipe has some.
class Waiting {
 public:
  Waiting() = default;
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

  ~Waiting() {
    for (std::size_t i = 0; i < reads_; ++i) {
      DWORD count = 0;
      CancelIoEx(pipes_[i], &requests_[i]);
      GetOverlappedResult(pipes_[i], &requests_[i], &count, TRUE);
      CloseHandle(requests_[i].hEvent);
    }
  }

  void add(const Interest& interest) {
    if (interest.for_writing || is_socket(interest.descriptor) || count_ == objects_.size()) {
      longest_ = std::min<DWORD>(longest_, 1);
    } else if (is_pipe(interest.descriptor)) {
      add_read(handle_of(interest.descriptor));
    } else {
      objects_[count_++] = handle_of(interest.descriptor);
    }
  }

  void wait(DWORD limit) const {
    if (count_ == 0) return Sleep(std::min(limit, longest_));
    WaitForMultipleObjects(count_, objects_.data(), FALSE, std::min(limit, longest_));
  }

 private:
  void add_read(HANDLE pipe) {
    OVERLAPPED& request = requests_[reads_] = {};
    request.hEvent = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    if (ReadFile(pipe, &nothing_, 0, nullptr, &request) || GetLastError() != ERROR_IO_PENDING) {
      CloseHandle(request.hEvent);
      longest_ = 0;
      return;
    }
    objects_[count_++] = request.hEvent;
    pipes_[reads_++] = pipe;
  }

  std::array<HANDLE, MAXIMUM_WAIT_OBJECTS> objects_{};
  std::array<HANDLE, MAXIMUM_WAIT_OBJECTS> pipes_{};
  std::array<OVERLAPPED, MAXIMUM_WAIT_OBJECTS> requests_{};
  DWORD count_ = 0;
  std::size_t reads_ = 0;
  DWORD longest_ = INFINITE;
  char nothing_ = 0;
};

/// A pipe does not tell whether it has room, so after a pause it is taken to have.
bool is_ready(const Interest& interest, bool has_paused) {
  if (interest.descriptor < 0) return false;
  if (is_socket(interest.descriptor)) return socket_calls.load()->is_ready(interest);
  if (interest.for_writing) return has_paused;
  if (is_pipe(interest.descriptor)) return has_bytes(interest.descriptor);
  return WaitForSingleObject(handle_of(interest.descriptor), 0) != WAIT_TIMEOUT;
}

}  // namespace

void Descriptor::close() {
  if (number_ < 0) return;
  const DWORD before = GetLastError();
  if (is_socket(number_)) {
    socket_calls.load()->close(release());
  } else {
    CloseHandle(handle_of(release()));
  }
  SetLastError(before);
}

Pipe make_pipe() {
  auto [own, other] = make_named_pipe(PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED, PIPE_WAIT,
                                      GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0);
  return {std::move(own), std::move(other)};
}

Pipe make_input_pipe() {
  auto [own, other] =
      make_named_pipe(PIPE_ACCESS_OUTBOUND, PIPE_NOWAIT, GENERIC_READ | FILE_WRITE_ATTRIBUTES, 0);
  return {std::move(other), std::move(own)};
}

void set_blocking(int /*descriptor*/, bool /*blocking*/) {}

std::uint64_t pipe_id(int descriptor) {
  struct {
    DWORD size;
    std::array<wchar_t, 128> text;
  } name{};
  if (!is_pipe(descriptor) ||
      !GetFileInformationByHandleEx(handle_of(descriptor), FileNameInfo, &name, sizeof name))
    return 0;
  return stable_hash({reinterpret_cast<const char*>(name.text.data()), name.size});
}

std::ptrdiff_t read_bytes(int descriptor, std::span<char> buffer) {
  while (true) {
    const std::ptrdiff_t count = transfer(ReadFile, descriptor, buffer.data(), buffer.size());
    if (count < 0 && errno == EPIPE) return 0;
    // A write of no bytes to a pipe arrives as such.
    if (count != 0 || !is_pipe(descriptor)) return count;
  }
}

std::optional<std::size_t> read_arrived(int descriptor, std::span<char> buffer) {
  return has_bytes(descriptor) ? std::optional(read_some(descriptor, buffer)) : std::nullopt;
}

std::size_t write_some(int descriptor, std::string_view bytes) {
  // What does not fit whole may not be written at all.
  constexpr std::size_t piece = 4096;
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::ptrdiff_t count =
        transfer(WriteFile, descriptor, &bytes[done], std::min(piece, bytes.size() - done));
    if (count < 0) throw_errno("write to", "a pipe");
    if (count == 0) break;
    done += static_cast<std::size_t>(count);
  }
  return done;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const std::ptrdiff_t count = transfer(WriteFile, descriptor, bytes.data(), bytes.size());
    if (count < 0) return false;
    if (count == 0) Sleep(1);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void wait_for(std::span<Interest> interests, std::chrono::microseconds limit) {
  const auto until = std::chrono::steady_clock::now() + limit;
  while (true) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(until - std::chrono::steady_clock::now());
    const bool is_last = limit.count() >= 0 && left.count() <= 0;
    if (!is_last) {
      Waiting waiting;
      for (const Interest& interest : interests) {
        if (interest.descriptor >= 0) waiting.add(interest);
      }
      waiting.wait(limit.count() < 0
                       ? INFINITE
                       : static_cast<DWORD>(std::min<std::int64_t>(left.count(), INFINITE - 1)));
    }
    for (Interest& interest : interests) interest.ready = is_ready(interest, !is_last);
    if (is_last || std::ranges::any_of(interests, &Interest::ready)) return;
  }
}

Channel::Channel(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  SetHandleInformation(handle_of(descriptor_), HANDLE_FLAG_INHERIT, 0);
}

std::pair<Channel, Channel> Channel::make_pair() {
  auto [own, other] = make_named_pipe(PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED, PIPE_WAIT,
                                      GENERIC_READ | GENERIC_WRITE, FILE_FLAG_OVERLAPPED);
  return {Channel(std::move(own)), Channel(std::move(other))};
}

bool Channel::send(std::string_view message) const {
  const MessageSize size = message.size();
  return write_all(descriptor_.get(),
                   std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message));
}

}  // namespace assay::detail::os
