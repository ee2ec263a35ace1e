// A stack trace as a user wants to read it: short names, and only the frames of their own code.
#pragma once

#include <string_view>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// A demangled name without its parameters and template arguments, which can fill a screen.
std::string short_function_name(std::string_view function);

/// Gives `failure` the frames of `trace` (from os::take_stack_trace) by name, less those of Assay,
/// GoogleTest and the sanitizers. A failure with no place gets the innermost one in a user's code.
void add_stack(Failure& failure, std::string_view trace);

}  // namespace assay::detail
