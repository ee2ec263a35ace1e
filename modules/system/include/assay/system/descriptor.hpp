// File descriptors with owners. Here and in the rest of this module a failure throws Error with
// the system's reason, and every descriptor is closed on exec. On Windows a descriptor is a handle,
// or one of the three standard numbers.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace assay::detail::os {

inline constexpr int standard_output = 1;
inline constexpr int standard_errors = 2;

/// Throws "cannot <action> <subject>: <the reason in errno>".
[[noreturn]] void throw_errno(std::string_view action, std::string_view subject = {});

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    other.close();
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  int release() { return std::exchange(number_, -1); }
  void close();

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};
/// For this process to read.
Pipe make_pipe();
/// For this process to write, with `write_some`, and a child to read.
Pipe make_input_pipe();

void set_blocking(int descriptor, bool blocking);
/// Makes `to` another name for `from`, which programs that this process starts inherit.
void duplicate(int from, int to);

/// Equal for descriptors of one pipe, in any process; 0 for what is no pipe.
std::uint64_t pipe_id(int descriptor);

/// Waits for some bytes, or gives 0 at the end.
std::size_t read_some(int descriptor, std::span<char> buffer);
/// The same for a pipe that is set not to block: nothing when it has none yet.
std::optional<std::size_t> read_arrived(int descriptor, std::span<char> buffer);
/// `subject` names it in an error.
std::string read_to_end(int descriptor, std::string_view subject = {});
/// Writes what an input pipe takes now, and returns how much that was.
std::size_t write_some(int descriptor, std::string_view bytes);
/// False, with errno set, when not all could be written.
bool write_all(int descriptor, std::string_view bytes);

/// One descriptor to wait for; a negative one is passed over.
struct Interest {
  int descriptor = -1;
  bool for_writing = false;
  bool ready = false;
};
/// Waits until one is ready or closed, a signal arrives, or `limit` passes (negative: no limit).
void wait_for(std::span<Interest> interests, std::chrono::microseconds limit);

}  // namespace assay::detail::os
