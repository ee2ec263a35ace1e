#include "assay/system/memory_file.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "posix.hpp"

namespace assay::detail::os {
namespace {

constexpr std::size_t mapped_at_first = std::size_t{256} << 10;

/// A test that lowers its own limit on files means its own files, so only the hard one counts.
std::size_t grow_within_limit(int file, std::size_t size) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  size = static_cast<std::size_t>(std::min<rlim_t>(size, limit.rlim_max));
  if (size < MemoryFile::smallest) {
    throw error("cannot make shared memory: files are limited to {} bytes (ulimit -f)", size);
  }
  const bool must_raise = size > limit.rlim_cur;
  if (const rlimit raised{size, limit.rlim_max}; must_raise) setrlimit(RLIMIT_FSIZE, &raised);
  const bool grown = ftruncate(file, static_cast<off_t>(size)) == 0;
  if (must_raise) setrlimit(RLIMIT_FSIZE, &limit);
  if (!grown) throw_errno("make shared memory");
  return size;
}

}  // namespace

MemoryFile::MemoryFile(std::size_t size) {
  const OwnWork exempt;
  descriptor_ = make_memory(name_);
  if (!descriptor_) throw_errno("make shared memory");
  size_ = grow_within_limit(descriptor_.get(), size);
  map_start();
}

MemoryFile::MemoryFile(Descriptor from) : descriptor_(std::move(from)) {
  struct stat status {};
  fstat(descriptor_.get(), &status);
  size_ = static_cast<std::size_t>(status.st_size);
  map_start();
  close_descriptor();
}

MemoryFile::~MemoryFile() {
  if (!name_.empty()) unname_memory(name_);
  munmap(start_, start_size_);
  if (whole_ != nullptr) munmap(whole_, size_);
}

void MemoryFile::map_start() {
  start_size_ = can_view_again() ? std::min(size_, mapped_at_first) : size_;
  void* address = mmap(nullptr, start_size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                       descriptor_.get(), 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  start_ = static_cast<char*>(address);
  keep_from_core_dumps(start_, start_size_);
}

char* MemoryFile::reach(std::size_t end) {
  if (end <= start_size_) return start_;
  if (end > size_) return nullptr;
  if (whole_ != nullptr) return whole_;
  char* const address = view_again(start_, size_);
  if (address == nullptr) return nullptr;
  if (char* none = nullptr; !whole_.compare_exchange_strong(none, address)) {
    munmap(address, size_);
  }
  return whole_;
}

void MemoryFile::zero(std::size_t size) {
  size = std::min(size, size_);
  std::memset(start_, 0, std::min(size, mapped_at_first));
  if (char* whole = size > mapped_at_first ? reach(size) : nullptr) {
    zero_pages(whole + mapped_at_first, size - mapped_at_first);
  }
}

}  // namespace assay::detail::os
