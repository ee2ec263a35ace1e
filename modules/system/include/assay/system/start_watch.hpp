// A fork may stand in for a new process only if the code that ran before it did nothing but fill
// its own memory. This watches that code. It knows a short list of harmless system calls; any other
// call, and any reading of a clock or of a random device, ends the watch, and the code goes on
// undisturbed. It is for a process with one thread.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// `memory_and_clocks` allows random devices too, and suits a start that serves one test alone.
enum class Harmless { memory, memory_and_clocks, memory_and_printing, memory_and_reading };

/// May be called before any library has been initialised. Reading the value of `variable`, as
/// "NAME=", counts as harm too. With no `environment` it is the C library's.
void start_watching(std::string_view variable, Harmless harmless = Harmless::memory,
                    char** environment = nullptr);
/// For the runner's own work, between two watches.
void stop_watching();
/// Stops. Gives the first harm that any watch saw, such as "read a clock", or why there could be no
/// watch. Empty only if there was one, and all was harmless.
std::string harm_seen();

// These look through this process's memory, and touch no page that is not in use.

/// Visits the pages in use of the variables of the executable and of its libraries.
void for_each_static_memory(FunctionRef<void(std::span<char>)> visit);
bool is_in_memory(const void* address);
/// Whether code may read these bytes, with no fault and no report from AddressSanitizer. It is for
/// a pointer that was found by a search, and so may be any number.
bool is_readable(const void* start, std::size_t size);
/// As against in a shared library.
bool is_in_executable(const void* address);
/// False under Valgrind, which would report it against the test.
bool may_read_padding();

}  // namespace assay::detail::os
