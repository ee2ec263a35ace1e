// Reads, writes, syncs and truncations through POSIX calls, which std::fstream uses too.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "interpose.hpp"

namespace assay::detail::hooks {

bool is_counted(int descriptor) {
  if (descriptor <= STDERR_FILENO) return false;
  const int saved = errno;
  struct stat64 status {};
  const bool regular = fstat64(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  errno = saved;
  return regular;
}

/// Stands for the offset of a call that uses the file's position.
constexpr off64_t here = -1;

enum class Way { reads, writes };

/// How many of `size` bytes a call is to move: all, or half of those that it could.
static size_t bytes_to_move(const char* call, Way way, int file, off64_t at, size_t size) {
  // Direct transfers take only whole blocks.
  if (!file_meter.armed || file_meter.fault != Fault::short_transfer || !is_counted(file) ||
      (fcntl(file, F_GETFL) & O_DIRECT) != 0) {
    return size;
  }
  std::uint64_t possible = size;
  if (struct stat64 status{}; way == Way::reads && fstat64(file, &status) == 0) {
    const off64_t left = status.st_size - (at < 0 ? lseek64(file, 0, SEEK_CUR) : at);
    possible = std::min(possible, static_cast<std::uint64_t>(std::max<off64_t>(left, 0)));
  }
  const bool is_short = possible > 1 && charge(file_meter, call, nullptr, Fault::short_transfer);
  return is_short ? static_cast<size_t>(possible / 2) : size;
}

/// The same for a call with several parts. It keeps the first few, or else puts the start of the
/// first in `spare`.
static void shorten(const char* call, Way way, int file, off64_t at, const iovec*& parts,
                    int& count, iovec& spare) {
  if (!file_meter.armed || count > IOV_MAX) return;
  size_t size = 0;
  for (int i = 0; i < count; ++i) size += parts[i].iov_len;
  const size_t most = bytes_to_move(call, way, file, at, size);
  if (most == size) return;
  size_t kept = 0;
  for (count = 0; kept + parts[count].iov_len <= most; ++count) kept += parts[count].iov_len;
  if (kept > 0) return;
  spare = {parts[count].iov_base, most};
  parts = &spare;
  count = 1;
}

static ssize_t moved(const char* call, Way way, int file, off64_t at, ssize_t count,
                     int flags = 0) {
  if (way == Way::writes)
    tell_of_write(call, file, at, count, (flags & (RWF_SYNC | RWF_DSYNC)) != 0);
  return count;
}

/// A call that moves `size` bytes to or from the descriptor `file`.
#define ASSAY_BYTES_HOOK(way, call, name, at, parameters, arguments)    \
  ASSAY_HOOK(ssize_t, name, parameters) {                               \
    size = bytes_to_move(call, Way::way, file, at, size);               \
    if (refuses_transfer(call, file)) return -1;                        \
    return moved(call, Way::way, file, at, ASSAY_NEXT(name) arguments); \
  }

/// The same with `count` `parts`.
#define ASSAY_PARTS_HOOK(way, call, name, at, flags, parameters, arguments)    \
  ASSAY_HOOK(ssize_t, name, parameters) {                                      \
    iovec spare{};                                                             \
    shorten(call, Way::way, file, at, parts, count, spare);                    \
    if (refuses_transfer(call, file)) return -1;                               \
    return moved(call, Way::way, file, at, ASSAY_NEXT(name) arguments, flags); \
  }

/// A call that moves bytes from the descriptor `from` to `to`. It counts once if either counts.
#define ASSAY_COPY_HOOK(call, name, to_at, parameters, arguments)                             \
  ASSAY_HOOK(ssize_t, name, parameters) {                                                     \
    const off64_t* const given = to_at;                                                       \
    const off64_t at = given != nullptr ? *given : here;                                      \
    size = bytes_to_move(call, Way::reads, from, from_at != nullptr ? *from_at : here, size); \
    const bool refused =                                                                      \
        file_meter.armed && (is_counted(from) || is_counted(to)) && refuses_file_call(call);  \
    return refused ? -1 : moved(call, Way::writes, to, at, ASSAY_NEXT(name) arguments);       \
  }

/// Any other call on the descriptor `file`.
#define ASSAY_FILE_HOOK(kind, call, name, parameters, arguments)                \
  ASSAY_HOOK(int, name, parameters) {                                           \
    if (refuses_transfer(call, file)) return -1;                                \
    return told(FileEvent::Kind::kind, call, file, ASSAY_NEXT(name) arguments); \
  }

/// It makes nothing durable.
ASSAY_HOOK(int, sync_file_range, (int file, off64_t at, off64_t size, unsigned flags)) {
  if (refuses_transfer("sync_file_range", file)) return -1;
  return ASSAY_NEXT(sync_file_range)(file, at, size, flags);
}

// clang-format off
ASSAY_BYTES_HOOK(reads, "read", read, here, (int file, void* data, size_t size), (file, data, size))
ASSAY_BYTES_HOOK(reads, "read", __read_chk, here, (int file, void* data, size_t size, size_t room), (file, data, size, room))
ASSAY_PARTS_HOOK(reads, "readv", readv, here, 0, (int file, const iovec* parts, int count), (file, parts, count))
ASSAY_BYTES_HOOK(writes, "write", write, here, (int file, const void* data, size_t size), (file, data, size))
ASSAY_PARTS_HOOK(writes, "writev", writev, here, 0, (int file, const iovec* parts, int count), (file, parts, count))
ASSAY_FILE_HOOK(synced, "fsync", fsync, (int file), (file))
ASSAY_FILE_HOOK(synced, "fdatasync", fdatasync, (int file), (file))
ASSAY_FILE_HOOK(synced_all, "syncfs", syncfs, (int file), (file))
ASSAY_COPY_HOOK("copy_file_range", copy_file_range, to_at, (int from, off64_t* from_at, int to, off64_t* to_at, size_t size, unsigned flags), (from, from_at, to, to_at, size, flags))
ASSAY_COPY_HOOK("splice", splice, to_at, (int from, off64_t* from_at, int to, off64_t* to_at, size_t size, unsigned flags), (from, from_at, to, to_at, size, flags))

/// The calls that take an offset exist twice: plain, and with `bits` as 64.
#define ASSAY_OFFSET_HOOKS(bits, Offset, preadv2, pwritev2) \
  ASSAY_BYTES_HOOK(reads, "pread", pread##bits, at, (int file, void* data, size_t size, Offset at), (file, data, size, at)) \
  ASSAY_BYTES_HOOK(reads, "pread", __pread##bits##_chk, at, (int file, void* data, size_t size, Offset at, size_t room), (file, data, size, at, room)) \
  ASSAY_BYTES_HOOK(writes, "pwrite", pwrite##bits, at, (int file, const void* data, size_t size, Offset at), (file, data, size, at)) \
  ASSAY_PARTS_HOOK(reads, "preadv", preadv##bits, at, 0, (int file, const iovec* parts, int count, Offset at), (file, parts, count, at)) \
  ASSAY_PARTS_HOOK(writes, "pwritev", pwritev##bits, at, 0, (int file, const iovec* parts, int count, Offset at), (file, parts, count, at)) \
  ASSAY_PARTS_HOOK(reads, "preadv2", preadv2, at, flags, (int file, const iovec* parts, int count, Offset at, int flags), (file, parts, count, at, flags)) \
  ASSAY_PARTS_HOOK(writes, "pwritev2", pwritev2, at, flags, (int file, const iovec* parts, int count, Offset at, int flags), (file, parts, count, at, flags)) \
  ASSAY_FILE_HOOK(resized, "ftruncate", ftruncate##bits, (int file, Offset size), (file, size)) \
  ASSAY_FILE_HOOK(resized, "fallocate", fallocate##bits, (int file, int mode, Offset at, Offset size), (file, mode, at, size)) \
  ASSAY_COPY_HOOK("sendfile", sendfile##bits, nullptr, (int to, int from, Offset* from_at, size_t size), (to, from, from_at, size)) \
  ASSAY_SIZING_HOOKS(truncate##bits, posix_fallocate##bits, Offset)
// clang-format on

/// One takes a path, and the other returns its error.
#define ASSAY_SIZING_HOOKS(truncate, posix_fallocate, Offset)                                \
  ASSAY_HOOK(int, truncate, (const char* path, Offset size)) {                               \
    if (refuses_file_call("truncate")) return -1;                                            \
    return told(FileEvent::Kind::renamed, "truncate", -1, ASSAY_NEXT(truncate)(path, size)); \
  }                                                                                          \
  ASSAY_HOOK(int, posix_fallocate, (int file, Offset at, Offset size)) {                     \
    if (refuses_transfer("posix_fallocate", file)) return file_meter.error;                  \
    const int error = ASSAY_NEXT(posix_fallocate)(file, at, size);                           \
    if (error == 0) tell({FileEvent::Kind::resized, "posix_fallocate", file});               \
    return error;                                                                            \
  }

ASSAY_OFFSET_HOOKS(, __off_t, preadv2, pwritev2)
ASSAY_OFFSET_HOOKS(64, off64_t, preadv64v2, pwritev64v2)

}  // namespace assay::detail::hooks
