// Every way to open a file. The C library's functions do not call each other through their public
// symbols, so each needs its own hook, and each open counts once.
#include <fcntl.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "interpose.hpp"

namespace assay::detail::hooks {

static bool is_unnamed_file(int flags) { return (flags & O_TMPFILE) == O_TMPFILE; }

/// std::filesystem opens a folder that it lists by openat, and listings are exempt.
static bool refuses_openat(int flags) {
  const bool lists = (flags & O_DIRECTORY) != 0 && !is_unnamed_file(flags);
  return !lists && refuses_file_call("openat");
}

static int opened(const char* call, int file) {
  return told(FileEvent::Kind::opened, call, file, file);
}

static FILE* opened(const char* call, FILE* stream) {
  if (stream != nullptr) opened(call, stream->_fileno);
  return stream;
}

/// Declares `mode`, the argument that follows `flags` when they create a file.
#define ASSAY_READ_MODE()                                 \
  mode_t mode = 0;                                        \
  if ((flags & O_CREAT) != 0 || is_unnamed_file(flags)) { \
    std::va_list rest;                                    \
    va_start(rest, flags);                                \
    mode = va_arg(rest, mode_t);                          \
    va_end(rest);                                         \
  }

#define ASSAY_OPEN_HOOK(Result, failed, call, name, parameters, arguments)                \
  ASSAY_HOOK(Result, name, parameters) {                                                  \
    return refuses_file_call(call) ? (failed) : opened(call, ASSAY_NEXT(name) arguments); \
  }

/// The names are given whole, since a sanitizer's are made from them. `open_2` and `openat_2` are
/// what _FORTIFY_SOURCE calls when the flags are not constant.
#define ASSAY_DESCRIPTOR_HOOKS(open, open_2, openat, openat_2, creat)                            \
  ASSAY_HOOK(int, open, (const char* path, int flags, ...)) {                                    \
    ASSAY_READ_MODE()                                                                            \
    return refuses_file_call("open") ? -1 : opened("open", ASSAY_NEXT(open)(path, flags, mode)); \
  }                                                                                              \
  ASSAY_HOOK(int, openat, (int folder, const char* path, int flags, ...)) {                      \
    ASSAY_READ_MODE()                                                                            \
    return refuses_openat(flags)                                                                 \
               ? -1                                                                              \
               : opened("openat", ASSAY_NEXT(openat)(folder, path, flags, mode));                \
  }                                                                                              \
  ASSAY_HOOK(int, openat_2, (int folder, const char* path, int flags)) {                         \
    return refuses_openat(flags) ? -1                                                            \
                                 : opened("openat", ASSAY_NEXT(openat_2)(folder, path, flags));  \
  }                                                                                              \
  ASSAY_OPEN_HOOK(int, -1, "open", open_2, (const char* path, int flags), (path, flags))         \
  ASSAY_OPEN_HOOK(int, -1, "creat", creat, (const char* path, mode_t mode), (path, mode))

ASSAY_DESCRIPTOR_HOOKS(open, __open_2, openat, __openat_2, creat)
ASSAY_DESCRIPTOR_HOOKS(open64, __open64_2, openat64, __openat64_2, creat64)

#define ASSAY_TEMPORARY_HOOKS(mkstemp, mkostemp, mkstemps, mkostemps)                            \
  ASSAY_OPEN_HOOK(int, -1, "mkstemp", mkstemp, (char* pattern), (pattern))                       \
  ASSAY_OPEN_HOOK(int, -1, "mkostemp", mkostemp, (char* pattern, int flags), (pattern, flags))   \
  ASSAY_OPEN_HOOK(int, -1, "mkstemps", mkstemps, (char* pattern, int suffix), (pattern, suffix)) \
  ASSAY_OPEN_HOOK(int, -1, "mkostemps", mkostemps, (char* pattern, int suffix, int flags),       \
                  (pattern, suffix, flags))

ASSAY_TEMPORARY_HOOKS(mkstemp, mkostemp, mkstemps, mkostemps)
ASSAY_TEMPORARY_HOOKS(mkstemp64, mkostemp64, mkstemps64, mkostemps64)

/// A freopen that fails still closes its stream, so a refused one is given a path that is none.
#define ASSAY_STREAM_HOOKS(fopen, freopen, tmpfile)                                     \
  ASSAY_OPEN_HOOK(FILE*, nullptr, "fopen", fopen, (const char* path, const char* mode), \
                  (path, mode))                                                         \
  ASSAY_OPEN_HOOK(FILE*, nullptr, "tmpfile", tmpfile, (), ())                           \
  ASSAY_HOOK(FILE*, freopen, (const char* path, const char* mode, FILE* stream)) {      \
    if (!refuses_file_call("freopen"))                                                  \
      return opened("freopen", ASSAY_NEXT(freopen)(path, mode, stream));                \
    ASSAY_NEXT(freopen)("", mode, stream);                                              \
    errno = file_meter.error;                                                           \
    return nullptr;                                                                     \
  }

ASSAY_STREAM_HOOKS(fopen, freopen, tmpfile)
ASSAY_STREAM_HOOKS(fopen64, freopen64, tmpfile64)

}  // namespace assay::detail::hooks
