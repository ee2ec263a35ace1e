// Reads, writes, syncs and truncations through POSIX calls, which std::fstream uses too.
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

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

/// A call on the descriptor `file`.
#define ASSAY_TRANSFER_HOOK(Result, call, name, parameters, arguments)     \
  ASSAY_HOOK(Result, name, parameters) {                                   \
    return refuses_transfer(call, file) ? -1 : ASSAY_NEXT(name) arguments; \
  }

/// A call that moves bytes from the descriptor `from` to `to`. It counts once if either counts.
#define ASSAY_COPY_HOOK(call, name, parameters, arguments)                                   \
  ASSAY_HOOK(ssize_t, name, parameters) {                                                    \
    const bool refused =                                                                     \
        file_meter.armed && (is_counted(from) || is_counted(to)) && refuses_file_call(call); \
    return refused ? -1 : ASSAY_NEXT(name) arguments;                                        \
  }

// clang-format off
ASSAY_TRANSFER_HOOK(ssize_t, "read", read, (int file, void* data, size_t size), (file, data, size))
ASSAY_TRANSFER_HOOK(ssize_t, "read", __read_chk, (int file, void* data, size_t size, size_t room), (file, data, size, room))
ASSAY_TRANSFER_HOOK(ssize_t, "readv", readv, (int file, const iovec* parts, int count), (file, parts, count))
ASSAY_TRANSFER_HOOK(ssize_t, "write", write, (int file, const void* data, size_t size), (file, data, size))
ASSAY_TRANSFER_HOOK(ssize_t, "writev", writev, (int file, const iovec* parts, int count), (file, parts, count))
ASSAY_TRANSFER_HOOK(int, "fsync", fsync, (int file), (file))
ASSAY_TRANSFER_HOOK(int, "fdatasync", fdatasync, (int file), (file))
ASSAY_TRANSFER_HOOK(int, "syncfs", syncfs, (int file), (file))
ASSAY_TRANSFER_HOOK(int, "sync_file_range", sync_file_range, (int file, off64_t at, off64_t size, unsigned flags), (file, at, size, flags))
ASSAY_COPY_HOOK("copy_file_range", copy_file_range, (int from, off64_t* from_at, int to, off64_t* to_at, size_t size, unsigned flags), (from, from_at, to, to_at, size, flags))
ASSAY_COPY_HOOK("splice", splice, (int from, off64_t* from_at, int to, off64_t* to_at, size_t size, unsigned flags), (from, from_at, to, to_at, size, flags))

/// The calls that take an offset exist twice: plain, and with `bits` as 64.
#define ASSAY_OFFSET_HOOKS(bits, Offset, preadv2, pwritev2) \
  ASSAY_TRANSFER_HOOK(ssize_t, "pread", pread##bits, (int file, void* data, size_t size, Offset at), (file, data, size, at)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "pread", __pread##bits##_chk, (int file, void* data, size_t size, Offset at, size_t room), (file, data, size, at, room)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "pwrite", pwrite##bits, (int file, const void* data, size_t size, Offset at), (file, data, size, at)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "preadv", preadv##bits, (int file, const iovec* parts, int count, Offset at), (file, parts, count, at)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "pwritev", pwritev##bits, (int file, const iovec* parts, int count, Offset at), (file, parts, count, at)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "preadv2", preadv2, (int file, const iovec* parts, int count, Offset at, int flags), (file, parts, count, at, flags)) \
  ASSAY_TRANSFER_HOOK(ssize_t, "pwritev2", pwritev2, (int file, const iovec* parts, int count, Offset at, int flags), (file, parts, count, at, flags)) \
  ASSAY_TRANSFER_HOOK(int, "ftruncate", ftruncate##bits, (int file, Offset size), (file, size)) \
  ASSAY_TRANSFER_HOOK(int, "fallocate", fallocate##bits, (int file, int mode, Offset at, Offset size), (file, mode, at, size)) \
  ASSAY_COPY_HOOK("sendfile", sendfile##bits, (int to, int from, Offset* at, size_t size), (to, from, at, size)) \
  ASSAY_SIZING_HOOKS(truncate##bits, posix_fallocate##bits, Offset)
// clang-format on

/// One takes a path, and the other returns its error.
#define ASSAY_SIZING_HOOKS(truncate, posix_fallocate, Offset)                     \
  ASSAY_HOOK(int, truncate, (const char* path, Offset size)) {                    \
    return refuses_file_call("truncate") ? -1 : ASSAY_NEXT(truncate)(path, size); \
  }                                                                               \
  ASSAY_HOOK(int, posix_fallocate, (int file, Offset at, Offset size)) {          \
    if (refuses_transfer("posix_fallocate", file)) return file_meter.error;       \
    return ASSAY_NEXT(posix_fallocate)(file, at, size);                           \
  }

ASSAY_OFFSET_HOOKS(, __off_t, preadv2, pwritev2)
ASSAY_OFFSET_HOOKS(64, off64_t, preadv64v2, pwritev64v2)

}  // namespace assay::detail::hooks
