// What the Windows files share. Text is UTF-8 outside them, and errors are told by errno.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <atomic>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

std::wstring widened(std::string_view text);
std::string narrowed(std::wstring_view text);

/// With its drive and backslashes, and in the form that has no limit if it is long.
std::wstring native(const std::string& path);

/// Gives `result`. If that is false, it sets errno from the thread's last error.
bool succeeded(BOOL result);

/// Empty, with errno set, for either kind of invalid handle.
Descriptor own_handle(HANDLE handle);
HANDLE handle_of(int descriptor);
inline HANDLE handle_of(const Descriptor& descriptor) { return handle_of(descriptor.get()); }

/// For an object that other processes of this session can find.
std::wstring object_name(std::string_view kind, std::uint64_t number);

/// A handle is a multiple of 4, so a socket's descriptor can be told by this remainder.
inline constexpr int socket_tag = 3;

/// Set by the first socket, so that only a program that has one loads Winsock.
struct SocketCalls {
  void (*close)(int descriptor);
  bool (*is_ready)(const Interest& interest);
};
inline std::atomic<const SocketCalls*> socket_calls = nullptr;

/// CTest, too, takes such an exit code for a crash.
constexpr UINT exit_code_for(int signal) { return 0xC0A50000U | static_cast<UINT>(signal); }
/// The signal that an exit code or an exception stands for, or 0.
int signal_for(DWORD code);

/// Where a stack trace starts, while a crash or a stop is being handled.
inline const CONTEXT* interrupted_code = nullptr;

/// Puts a new process into a job of its own, for `signal_group`.
void start_group(HANDLE process, int id);

/// False when the process `id` does not listen for it.
bool notify(int id, int signal);

}  // namespace assay::detail::os
