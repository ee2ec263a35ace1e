#include "assay/system/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"

namespace assay::detail::os {

SharedMemory::SharedMemory(std::size_t size)
    : descriptor_(memfd_create(fmt::format("assay-{}", getpid()).c_str(), MFD_CLOEXEC)),
      size_(size) {
  const OwnWork exempt;
  if (!descriptor_ || ftruncate(descriptor_.get(), static_cast<off_t>(size)) != 0) {
    throw_errno("make shared memory");
  }
  map();
}

SharedMemory::SharedMemory(Descriptor from, std::size_t size)
    : descriptor_(std::move(from)), size_(size) {
  map();
  close_descriptor();
}

SharedMemory::~SharedMemory() { munmap(data_, size_); }

std::string SharedMemory::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_.get());
}

Descriptor SharedMemory::open(const std::string& path) {
  // Its maker may have gone, and the path may now lead to anyone's file.
  std::error_code failed;
  if (!std::filesystem::read_symlink(path, failed).native().starts_with("/memfd:assay-")) return {};
  return Descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC));
}

void SharedMemory::map() {
  void* address = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                       descriptor_.get(), 0);
  if (address == MAP_FAILED) throw_errno("map shared memory");
  data_ = static_cast<char*>(address);
  madvise(data_, size_, MADV_DONTDUMP);
}

void SharedMemory::zero(std::size_t size) {
  constexpr std::size_t kept = std::size_t{64} << 10;
  size = std::min(size, size_);
  std::memset(data_, 0, std::min(size, kept));
  if (size > kept) madvise(data_ + kept, size - kept, MADV_REMOVE);
}

}  // namespace assay::detail::os
