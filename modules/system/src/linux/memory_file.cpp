#include "assay/system/memory_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/system/instruments.hpp"
#include "proc.hpp"

namespace assay::detail::os {
namespace {

constexpr std::size_t mapped_at_first = std::size_t{256} << 10;

/// A test that lowers its own limit on files means its own files, so only the hard one counts.
std::size_t grow_within_limit(int file, std::size_t size) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  size = std::min<rlim_t>(size, limit.rlim_max);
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
  descriptor_ = Descriptor(memfd_create(fmt::format("assay-{}", getpid()).c_str(), MFD_CLOEXEC));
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
  munmap(start_, start_size_);
  if (whole_ != nullptr) munmap(whole_, size_);
}

void MemoryFile::map_start() {
  // Valgrind cannot map the same memory a second time.
  start_size_ = under_valgrind() ? size_ : std::min(size_, mapped_at_first);
  void* address = mmap(nullptr, start_size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                       descriptor_.get(), 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  start_ = static_cast<char*>(address);
  madvise(start_, start_size_, MADV_DONTDUMP);
}

char* MemoryFile::reach(std::size_t end) {
  if (end <= start_size_) return start_;
  if (end > size_) return nullptr;
  if (whole_ != nullptr) return whole_;
  // With an old size of 0 this makes a second view, and needs no descriptor.
  void* address = mremap(start_, 0, size_, MREMAP_MAYMOVE);
  if (address == MAP_FAILED) return nullptr;
  if (char* none = nullptr; !whole_.compare_exchange_strong(none, static_cast<char*>(address))) {
    munmap(address, size_);
  }
  return whole_;
}

void MemoryFile::zero(std::size_t size) {
  size = std::min(size, size_);
  std::memset(start_, 0, std::min(size, mapped_at_first));
  if (char* whole = size > mapped_at_first ? reach(size) : nullptr) {
    madvise(whole + mapped_at_first, size - mapped_at_first, MADV_REMOVE);
  }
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
