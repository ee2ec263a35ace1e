// A stack trace as a user wants to read it: short names, and only the frames of their own code.
#pragma once

#include <string_view>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// A demangled name without its parameters and template arguments, which can fill a screen.
std::string short_function_name(std::string_view function);

/// The innermost line of a user's code in a stack. It has no `line` where there is none.
struct UsersCall {
  std::string file = {};
  int line = 0;
  std::string function = {};  ///< The short name of what it called, if that is in the stack.
};
/// One for each of `traces`, which are from os::take_stack_trace.
std::vector<UsersCall> users_calls_in(const std::vector<std::string_view>& traces);

/// Gives `failure` the frames of `trace` (from os::take_stack_trace) by name, less those of Assay,
/// GoogleTest and the sanitizers. They begin at the user's code, if any frame is that: what it
/// called of the standard library is left out, and so is the function `called`. A failure with no
/// place gets the innermost one in a user's code.
void add_stack(Failure& failure, std::string_view trace, std::string_view called = {});

/// Does the same to a stack that is still the lines of a trace. Any other is left as it is.
void name_stack(Failure& failure);

/// In a trace, a line that starts so and ends in a thread's id comes before that thread's frames.
inline constexpr std::string_view thread_heading = "thread ";

}  // namespace assay::detail
