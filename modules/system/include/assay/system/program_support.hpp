// What feeding and watching a program under test needs beyond process.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <thread>

namespace assay::detail::os {

/// Writes what a non-blocking descriptor takes now, and returns how much that was.
std::size_t write_some(int descriptor, std::string_view bytes);

/// A thread that takes no signal, so that a signal meant for the test never lands on it.
std::thread start_quiet_thread(std::function<void()> body);

/// The most resident memory that this process has had. A spawned child's peak starts from it.
std::int64_t own_peak_memory_bytes();

}  // namespace assay::detail::os
