// Files and shared memory as only macOS has them.
#include <copyfile.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "../file_calls.hpp"
#include "../posix/posix.hpp"
#include "../stream_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/memory_file.hpp"

namespace assay::detail::os {

bool open_pipe(std::array<int, 2>& ends) {
  return pipe(ends.data()) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

std::int64_t file_clock_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool sync_file(int file) { return fcntl(file, F_FULLFSYNC) == 0 || fsync(file) == 0; }

bool move_to_new_name(const std::string& from, const std::string& to) {
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
}

Descriptor open_nameless_file(const std::string& /*folder*/) {
  errno = EOPNOTSUPP;
  return {};
}

bool give_name(int /*file*/, const std::string& /*path*/) { return false; }

bool copy_attributes(int from, int to) {
  return fcopyfile(from, to, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0;
}

std::vector<std::string> names_in(int folder) {
  std::vector<std::string> names;
  DIR* const listing = fdopendir(openat(folder, ".", O_RDONLY | O_CLOEXEC));
  if (listing == nullptr) return names;
  while (const dirent* entry = readdir(listing)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  closedir(listing);
  return names;
}

bool is_mount_point(int folder) {
  const Descriptor above(openat(folder, "..", O_RDONLY | O_CLOEXEC));
  return above && status_of(above.get()).value_or(EntryStatus()).device !=
                      status_of(folder).value_or(EntryStatus()).device;
}

Descriptor make_stream_file() {
  std::string path = temporary_root() + "/assay-stream-XXXXXX";
  const Descriptor file(mkstemp(path.data()));
  unlink(path.c_str());
  return copy_above_standard(file.get());
}

void drop_read_ahead() { fpurge(stdin); }

Descriptor make_memory(std::string& name) {
  static std::atomic<unsigned> count = 0;
  name = fmt::format("/assay-{}-{}", getpid(), ++count);
  shm_unlink(name.c_str());  // A killed process with this id may have left it.
  return Descriptor(shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600));
}

void unname_memory(const std::string& name) { shm_unlink(name.c_str()); }

bool can_view_again() { return false; }

char* view_again(char* /*start*/, std::size_t /*size*/) { return nullptr; }

void keep_from_core_dumps(char* /*start*/, std::size_t /*size*/) {}

void zero_pages(char* start, std::size_t size) { std::memset(start, 0, size); }

std::string MemoryFile::path() const { return name_; }

Descriptor MemoryFile::open(const std::string& path) {
  return Descriptor(shm_open(path.c_str(), O_RDWR));
}

bool MemoryFile::is_mapped_by(int /*id*/, int /*maker*/) { return false; }

}  // namespace assay::detail::os
