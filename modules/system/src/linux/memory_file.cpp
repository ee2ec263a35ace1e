#include "assay/system/memory_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <cstring>
#include <filesystem>

#include "../posix/posix.hpp"
#include "assay/base/format.hpp"
#include "assay/system/instruments.hpp"
#include "proc.hpp"

namespace assay::detail::os {

Descriptor make_memory(std::string& /*name*/) {
  return Descriptor(memfd_create(fmt::format("assay-{}", getpid()).c_str(), MFD_CLOEXEC));
}

void unname_memory(const std::string& /*name*/) {}

bool can_view_again() { return !may_be_emulated && !under_valgrind(); }

char* view_again(char* start, std::size_t size) {
  // With an old size of 0 this makes a second view.
  void* address = mremap(start, 0, size, MREMAP_MAYMOVE);
  return address != MAP_FAILED ? static_cast<char*>(address) : nullptr;
}

void keep_from_core_dumps(char* start, std::size_t size) { madvise(start, size, MADV_DONTDUMP); }

void zero_pages(char* start, std::size_t size) {
  // An emulator may take the advice and do nothing.
  if (may_be_emulated || madvise(start, size, MADV_REMOVE) != 0) std::memset(start, 0, size);
}

std::string MemoryFile::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_.get());
}

Descriptor MemoryFile::open(const std::string& path) {
  // Its maker may have gone, and the path may now lead to anyone's file.
  std::error_code failed;
  if (!std::filesystem::read_symlink(path, failed).native().starts_with("/memfd:assay-")) return {};
  return Descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

bool MemoryFile::is_mapped_by(int id, int maker) {
  return read_proc(id, "maps").find(fmt::format("/memfd:assay-{} ", maker)) != std::string::npos;
}

}  // namespace assay::detail::os
