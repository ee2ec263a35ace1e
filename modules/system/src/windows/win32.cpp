#include "win32.hpp"

#include <io.h>

#include <algorithm>
#include <cerrno>

#include "../file_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail::os {

namespace {

int errno_for(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_DELETE_PENDING:
      return ENOENT;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
    case ERROR_PRIVILEGE_NOT_HELD:
      return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
      return EBUSY;
    case ERROR_DIR_NOT_EMPTY:
      return ENOTEMPTY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
      return EPIPE;
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_EXE_MACHINE_TYPE_MISMATCH:
      return ENOEXEC;
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_COMMITMENT_LIMIT:
      return ENOMEM;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
      return EINVAL;
    default:
      return EIO;
  }
}

}  // namespace

std::wstring widened(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(static_cast<std::size_t>(
      MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string narrowed(std::wstring_view text) {
  const auto size = static_cast<int>(text.size());
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(static_cast<std::size_t>(WideCharToMultiByte(
      CP_UTF8, 0, text.data(), size, bytes.data(), 3 * size, nullptr, nullptr)));
  return bytes;
}

std::string with_drive(const std::string& path) {
  const auto is_slash = [&](std::size_t at) {
    return at < path.size() && (path[at] == '/' || path[at] == '\\');
  };
  if (!is_slash(0) || is_slash(1)) return path;
  const std::string own = own_executable();
  return own.find(':') == 1 ? own.substr(0, 2) + path : path;
}

std::wstring native(const std::string& path) {
  std::wstring wide = widened(with_drive(path));
  std::ranges::replace(wide, L'/', L'\\');
  constexpr std::size_t longest_plain = 240;
  if (wide.size() <= longest_plain || wide.starts_with(LR"(\\?\)")) return wide;
  std::wstring whole(GetFullPathNameW(wide.c_str(), 0, nullptr, nullptr), L'\0');
  whole.resize(
      GetFullPathNameW(wide.c_str(), static_cast<DWORD>(whole.size()), whole.data(), nullptr));
  return whole.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + whole.substr(1) : LR"(\\?\)" + whole;
}

bool succeeded(BOOL result) {
  if (result == FALSE) errno = errno_for(GetLastError());
  return result != FALSE;
}

Descriptor own_handle(HANDLE handle) {
  if (!succeeded(handle != nullptr && handle != INVALID_HANDLE_VALUE)) return {};
  return Descriptor(static_cast<int>(reinterpret_cast<std::intptr_t>(handle)));
}

HANDLE handle_of(int descriptor) {
  const bool is_standard = descriptor >= 0 && descriptor <= standard_errors;
  return reinterpret_cast<HANDLE>(is_standard ? _get_osfhandle(descriptor) : descriptor);
}

std::wstring object_name(std::string_view kind, std::uint64_t number) {
  return widened(fmt::format("Local\\assay-{}-{}", kind, number));
}

}  // namespace assay::detail::os
