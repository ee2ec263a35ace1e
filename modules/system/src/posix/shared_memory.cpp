#include "assay/system/shared_memory.hpp"

#include <sys/mman.h>

#include "posix.hpp"

namespace assay::detail::os {

SharedMemory::SharedMemory(std::size_t size)
    : data_(static_cast<char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      size_(size) {
  if (data_ == MAP_FAILED) throw_errno("map shared memory");
  keep_from_core_dumps(data_, size_);
}

SharedMemory::~SharedMemory() { munmap(data_, size_); }

}  // namespace assay::detail::os
