// The calls that no budget counts: those that change the names in a folder, and closes. A sweep
// makes the renames, removals and closes fail, one at a time.
#include <sys/types.h>

#include <cerrno>
#include <cstdio>

#include "interpose.hpp"

namespace assay::detail::hooks {

static bool refuses_name_or_close(const char* call) {
  return file_meter.armed && charge(file_meter, call, nullptr, Fault::name_or_close);
}

#define ASSAY_NAME_HOOK(may_fail, name, parameters, arguments)                    \
  ASSAY_HOOK(int, name, parameters) {                                             \
    if ((may_fail) && refuses_name_or_close(#name)) return -1;                    \
    return told(FileEvent::Kind::renamed, #name, -1, ASSAY_NEXT(name) arguments); \
  }

// clang-format off
ASSAY_NAME_HOOK(true, rename, (const char* from, const char* to), (from, to))
ASSAY_NAME_HOOK(true, renameat, (int from_in, const char* from, int to_in, const char* to), (from_in, from, to_in, to))
ASSAY_NAME_HOOK(true, renameat2, (int from_in, const char* from, int to_in, const char* to, unsigned flags), (from_in, from, to_in, to, flags))
ASSAY_NAME_HOOK(true, remove, (const char* path), (path))
ASSAY_NAME_HOOK(true, unlink, (const char* path), (path))
ASSAY_NAME_HOOK(true, unlinkat, (int folder, const char* path, int flags), (folder, path, flags))
ASSAY_NAME_HOOK(true, rmdir, (const char* path), (path))
ASSAY_NAME_HOOK(false, mkdir, (const char* path, mode_t mode), (path, mode))
ASSAY_NAME_HOOK(false, mkdirat, (int folder, const char* path, mode_t mode), (folder, path, mode))
ASSAY_NAME_HOOK(false, link, (const char* from, const char* to), (from, to))
ASSAY_NAME_HOOK(false, linkat, (int from_in, const char* from, int to_in, const char* to, int flags), (from_in, from, to_in, to, flags))
ASSAY_NAME_HOOK(false, symlink, (const char* target, const char* path), (target, path))
ASSAY_NAME_HOOK(false, symlinkat, (const char* target, int folder, const char* path), (target, folder, path))
// clang-format on

ASSAY_HOOK(char*, mkdtemp, (char* pattern)) {
  char* const made = ASSAY_NEXT(mkdtemp)(pattern);
  if (made != nullptr) tell({FileEvent::Kind::renamed, "mkdtemp"});
  return made;
}

static bool close_fails(const char* call, int file) {
  return file_meter.armed && is_counted(file) && refuses_name_or_close(call);
}

/// As on Linux, a close that fails has still closed.
static int failed_close() {
  errno = file_meter.error;
  return -1;
}

ASSAY_HOOK(int, close, (int file)) {
  const bool fails = close_fails("close", file);
  const int result = ASSAY_NEXT(close)(file);
  return fails ? failed_close() : result;
}

ASSAY_HOOK(int, fclose, (FILE * stream)) {
  const bool fails = close_fails("fclose", stream->_fileno);
  const int result = ASSAY_NEXT(fclose)(stream);
  return fails ? failed_close() : result;
}

}  // namespace assay::detail::hooks
