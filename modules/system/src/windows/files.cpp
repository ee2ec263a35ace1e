#include "assay/system/files.hpp"

#include "win32.hpp"
// Not before windows.h.
#include <aclapi.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "../file_calls.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/folder.hpp"
#include "patience.hpp"

namespace assay::detail::os {

namespace {

Descriptor open_entry(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  constexpr DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return own_handle(
      CreateFileW(native(path).c_str(), access, shared, nullptr, disposition, flags, nullptr));
}

std::uint64_t joined_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32U | low; }

std::int64_t since_unix_epoch_ns(std::int64_t ticks) {
  constexpr std::int64_t ticks_to_1970 = 116'444'736'000'000'000;
  return (ticks - ticks_to_1970) * 100;
}

/// As against another kind of reparse point, such as a file that is kept in a cloud.
bool is_link(const Descriptor& entry) {
  FILE_ATTRIBUTE_TAG_INFO tag{};
  return GetFileInformationByHandleEx(handle_of(entry), FileAttributeTagInfo, &tag, sizeof tag) &&
         (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

bool seek_to(int file, std::size_t offset) {
  LARGE_INTEGER place{};
  place.QuadPart = static_cast<LONGLONG>(offset);
  return succeeded(SetFilePointerEx(handle_of(file), place, nullptr, FILE_BEGIN));
}

/// Far past any file's end, since a lock on Windows keeps others from the bytes that it covers.
OVERLAPPED locked_byte() {
  OVERLAPPED place{};
  place.OffsetHigh = 0x7fff'0000;
  return place;
}

bool has_attribute(const std::string& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(native(path).c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

}  // namespace

std::optional<EntryStatus> status_of(int file) {
  using Kind = EntryStatus::Kind;
  const HANDLE handle = handle_of(file);
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_CHAR) return EntryStatus{.kind = Kind::device};
  if (type == FILE_TYPE_PIPE) return EntryStatus{.kind = Kind::pipe, .id = pipe_id(file)};
  BY_HANDLE_FILE_INFORMATION about{};
  FILE_BASIC_INFO times{};
  if (!succeeded(GetFileInformationByHandle(handle, &about) &&
                 GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)))
    return std::nullopt;
  return EntryStatus{
      .kind = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::folder : Kind::file,
      .mode = (about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0555U : 0777U,
      .device = about.dwVolumeSerialNumber,
      .id = joined_halves(about.nFileIndexHigh, about.nFileIndexLow),
      .names = about.nNumberOfLinks,
      .size = static_cast<std::int64_t>(joined_halves(about.nFileSizeHigh, about.nFileSizeLow)),
      .modified_ns = since_unix_epoch_ns(times.LastWriteTime.QuadPart),
      .changed_ns =
          since_unix_epoch_ns(std::max(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart))};
}

std::optional<EntryStatus> status_of(const std::string& path, Links links) {
  const DWORD of_link = links == Links::keep ? FILE_FLAG_OPEN_REPARSE_POINT : 0;
  const Descriptor entry =
      open_entry(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | of_link);
  std::optional<EntryStatus> status = entry ? status_of(entry.get()) : std::nullopt;
  if (status && links == Links::keep && is_link(entry)) status->kind = EntryStatus::Kind::link;
  return status;
}

// Each user has a temporary folder of their own, so owners need not be told apart.
unsigned own_user() { return 0; }

std::int64_t file_clock_ns() {
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  return since_unix_epoch_ns(
      static_cast<std::int64_t>(joined_halves(now.dwHighDateTime, now.dwLowDateTime)));
}

Descriptor open_file(const std::string& path, Opening how) {
  const bool follows = how == Opening::read || how == Opening::update || how == Opening::overwrite;
  const DWORD access = how == Opening::read        ? GENERIC_READ
                       : how == Opening::make_anew ? GENERIC_READ | GENERIC_WRITE | WRITE_DAC
                       : how == Opening::overwrite ? GENERIC_WRITE
                                                   : GENERIC_READ | GENERIC_WRITE;
  const DWORD disposition = how == Opening::read || how == Opening::update ? OPEN_EXISTING
                            : how == Opening::keep_or_make                 ? OPEN_ALWAYS
                            : how == Opening::make_private                 ? CREATE_NEW
                                                                           : CREATE_ALWAYS;
  Descriptor file;
  patiently([&] {
    file = open_entry(path, access, disposition, follows ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    return file || errno != EBUSY;
  });
  if (!file && errno == EACCES && has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) errno = EISDIR;
  return file;
}

std::size_t position_in(int file) {
  LARGE_INTEGER place{};
  SetFilePointerEx(handle_of(file), {}, &place, FILE_CURRENT);
  return static_cast<std::size_t>(place.QuadPart);
}

std::ptrdiff_t read_bytes_at(int file, std::span<char> buffer, std::size_t offset) {
  // Through a second opening, since a writer may be using the position of this one.
  constexpr DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const Descriptor own = own_handle(ReOpenFile(handle_of(file), GENERIC_READ, shared, 0));
  return own && seek_to(own.get(), offset) ? read_bytes(own.get(), buffer) : -1;
}

bool rewind_file(int file) { return seek_to(file, 0); }

bool cut_file(int file, std::size_t size) {
  return seek_to(file, size) && succeeded(SetEndOfFile(handle_of(file)));
}

bool sync_file(int file) { return succeeded(FlushFileBuffers(handle_of(file))); }

bool lock_file(int file) {
  OVERLAPPED place = locked_byte();
  return succeeded(LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place));
}

void unlock_file(int file) {
  OVERLAPPED place = locked_byte();
  UnlockFileEx(handle_of(file), 0, 1, 0, &place);
}

// A folder cannot be locked, so a mutex is named after it.
FileLock::FileLock(const std::string& path) {
  if (const std::optional<EntryStatus> status = status_of(path)) {
    const std::wstring name = object_name("lock-" + std::to_string(status->device), status->id);
    file_ = own_handle(CreateMutexW(nullptr, FALSE, name.c_str()));
  }
  if (!file_ || !succeeded(WaitForSingleObject(handle_of(file_), INFINITE) != WAIT_FAILED))
    throw_errno("lock", path);
}

FileLock::~FileLock() { ReleaseMutex(handle_of(file_)); }

bool may_write(const std::string& path) {
  return open_entry(path, GENERIC_WRITE, OPEN_EXISTING, 0) || errno == EBUSY;
}

bool may_run(const std::string& path) { return file_name(path).find('.') != std::string::npos; }

bool may_add_to(const std::string& folder) {
  return is_folder(folder) &&
         open_entry(folder, FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

bool unlink_file(const std::string& path) {
  bool is_gone = false;
  patiently(
      [&] { return (is_gone = succeeded(DeleteFileW(native(path).c_str()))) || errno != EBUSY; });
  return is_gone;
}

bool rename_file(const std::string& from, const std::string& to) {
  bool is_moved = false;
  patiently([&] {
    is_moved =
        succeeded(MoveFileExW(native(from).c_str(), native(to).c_str(), MOVEFILE_REPLACE_EXISTING));
    // That is how Windows says that the file is open, even to one who allows this.
    if (!is_moved && errno == EACCES) errno = is_regular_file(to) && may_write(to) ? EBUSY : EACCES;
    return is_moved || errno != EBUSY;
  });
  return is_moved;
}

bool move_to_new_name(const std::string& from, const std::string& to) {
  return succeeded(MoveFileExW(native(from).c_str(), native(to).c_str(), 0));
}

bool make_folder(const std::string& path, bool /*is_private*/) {
  return succeeded(CreateDirectoryW(native(path).c_str(), nullptr));
}

void make_executable(const std::string& /*path*/) {}

void make_symlink(const std::string& target, const std::string& path) {
  constexpr DWORD unprivileged = 2;
  const bool is_of_folder = is_folder(absolute_path(target, parent_path(path)));
  const DWORD flags = unprivileged | (is_of_folder ? DWORD{SYMBOLIC_LINK_FLAG_DIRECTORY} : 0);
  if (!succeeded(CreateSymbolicLinkW(native(path).c_str(), native(target).c_str(), flags)))
    throw_errno("make the symlink", path);
}

void make_hard_link(const std::string& file, const std::string& path) {
  if (!succeeded(CreateHardLinkW(native(path).c_str(), native(file).c_str(), nullptr)))
    throw_errno("make the link", path);
}

Descriptor open_nameless_file(const std::string& /*folder*/) {
  errno = EOPNOTSUPP;
  return {};
}

bool give_name(int /*file*/, const std::string& /*path*/) { return false; }

bool take_identity(int file, const std::string& path) {
  const Descriptor original = open_file(path, Opening::read);
  constexpr SECURITY_INFORMATION owner_and_acl =
      OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
  struct Security {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR all = nullptr;
    explicit Security(int entry) {
      GetSecurityInfo(handle_of(entry), SE_FILE_OBJECT, owner_and_acl, &owner, nullptr, nullptr,
                      nullptr, &all);
    }
    ~Security() { LocalFree(all); }
    Security(const Security&) = delete;
    Security& operator=(const Security&) = delete;
  };
  const Security old(original.get());
  const Security made(file);
  FILE_BASIC_INFO about{};
  if (old.owner == nullptr || made.owner == nullptr || !EqualSid(old.owner, made.owner) ||
      !GetFileInformationByHandleEx(handle_of(original), FileBasicInfo, &about, sizeof about))
    return false;
  // A time of zero is left as it is.
  about.LastAccessTime = about.LastWriteTime = about.ChangeTime = {};
  return SetKernelObjectSecurity(handle_of(file), DACL_SECURITY_INFORMATION, old.all) &&
         SetFileInformationByHandle(handle_of(file), FileBasicInfo, &about, sizeof about);
}

std::shared_ptr<void> hold_signals() {
  static constexpr PHANDLER_ROUTINE ignore = [](DWORD /*event*/) -> BOOL { return TRUE; };
  SetConsoleCtrlHandler(ignore, TRUE);
  return {nullptr, [](void*) { SetConsoleCtrlHandler(ignore, FALSE); }};
}

// The id in a temporary folder's name is all that tells of its owner.
Descriptor hold_folder(const std::string& /*path*/) { return {}; }

bool is_held(const std::string& /*folder*/) { return false; }

bool is_untouched(const std::string& path, int /*held*/) {
  const std::optional<EntryStatus> status = status_of(path, Links::keep);
  return status && status->kind == EntryStatus::Kind::folder && list_folder(path).empty();
}

std::string usual_temporary_root() {
  std::array<wchar_t, MAX_PATH + 2> folder{};
  const DWORD size = GetTempPathW(static_cast<DWORD>(folder.size()), folder.data());
  // TMP often has the short form of the user's name.
  return real_path(narrowed({folder.data(), size}));
}

std::string fingerprint_of_host_and_user() {
  return get_variable("COMPUTERNAME").value_or("") + ' ' + get_variable("USERNAME").value_or("");
}

}  // namespace assay::detail::os
