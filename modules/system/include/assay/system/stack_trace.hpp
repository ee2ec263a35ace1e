// Stack traces in two steps. Taking one is safe in a signal handler or with no memory left, and
// gives plain text that outlives the process; naming its frames is slow and done later.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// Writes the calling thread's stack as lines of "<hex offset> <object file>". In a signal handler
/// it starts at the interrupted code. Allocates nothing.
std::string_view take_stack_trace(std::span<char> buffer);

struct CodeAddresses {
  std::array<std::uintptr_t, 64> items{};
  std::size_t count = 0;
};

/// The same for a stack that was taken earlier, or on another thread.
std::string_view write_stack_trace(const CodeAddresses& addresses, std::span<char> buffer);

/// For the handler of `stop_signal()`: gives the stack of each other thread, on a system that can.
/// One that does not answer in time has no frames. Allocates nothing.
void visit_other_threads(FunctionRef<void(int id, const CodeAddresses& stack)> visit);

struct CodePlace {
  std::uintptr_t offset;
  const char* object = nullptr;  ///< The library's path; empty for the executable.
};

/// Where the call is that returns to `address`. It has no `object` if no loaded file holds it.
CodePlace place_of_call(const void* address);

/// From itself outwards. It costs only as many frames as it visits.
void walk_callers(FunctionRef<bool(const CodePlace&)> goes_on);

struct Frame {
  std::string function;  ///< Empty when unknown.
  std::string file;      ///< The source file, or the object file when `line` is 0.
  int line = 0;
  bool is_in_runtime = false;  ///< In a shared library of the C or C++ runtime.
};

/// Names the frames with addr2line, where there is one, innermost first. Of the C and C++ runtime
/// it keeps only the functions that other code called: their insides say little, and without
/// symbols get wrong names.
std::vector<Frame> name_frames(std::string_view trace);
/// The same for each of several, at the cost of one.
std::vector<std::vector<Frame>> name_traces(const std::vector<std::string_view>& traces);

}  // namespace assay::detail::os
