// What the hooks tell a sweep of power cuts, and the two syncs that no budget counts.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "interpose.hpp"

namespace assay::detail::hooks {

void tell(const FileEvent& event) {
  auto* const listener = file_listener.load();
  if (listener == nullptr) return;
  const int saved = errno;
  listener(event);
  errno = saved;
}

void tell_of_write(const char* call, int file, std::int64_t at, std::int64_t count,
                   bool is_synced) {
  if (count <= 0 || !is_listened_to() || !is_counted(file)) return;
  const int flags = fcntl(file, F_GETFL);
  // An appended write heeds no offset.
  if (struct stat64 status{}; (flags & O_APPEND) != 0 && fstat64(file, &status) == 0) {
    at = status.st_size - count;
  } else if (at < 0) {
    at = lseek64(file, 0, SEEK_CUR) - count;
  }
  using Kind = FileEvent::Kind;
  tell({is_synced || (flags & O_DSYNC) != 0 ? Kind::wrote_and_synced : Kind::wrote, call, file,
        static_cast<std::uint64_t>(at), static_cast<std::uint64_t>(count)});
}

ASSAY_HOOK(void, sync, ()) {
  ASSAY_NEXT(sync)();
  tell({FileEvent::Kind::synced_all, "sync"});
}

ASSAY_HOOK(int, msync, (void* start, size_t size, int flags)) {
  const int result = ASSAY_NEXT(msync)(start, size, flags);
  if (result == 0 && (flags & MS_SYNC) != 0) {
    tell({.kind = FileEvent::Kind::synced_mapping, .call = "msync", .mapping = start});
  }
  return result;
}

}  // namespace assay::detail::hooks
