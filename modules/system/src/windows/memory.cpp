// Shared memory is a section. Its pages count against the system's limit only once they are
// reached.
#include <algorithm>
#include <cstring>

#include "../file_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/memory_file.hpp"
#include "assay/system/shared_memory.hpp"
#include "win32.hpp"

namespace assay::detail::os {

namespace {

constexpr std::size_t committed_at_first = std::size_t{256} << 10;
constexpr std::string_view section_prefix = "Local\\assay-memory-";

std::size_t size_of_view(char* start) {
  std::size_t size = 0;
  for (MEMORY_BASIC_INFORMATION region{};
       VirtualQuery(start + size, &region, sizeof region) != 0 && region.AllocationBase == start;) {
    size += region.RegionSize;
  }
  return size;
}

bool commit(char* start, std::size_t size) {
  MEMORY_BASIC_INFORMATION region{};
  VirtualQuery(start, &region, sizeof region);
  return (region.State == MEM_COMMIT && region.RegionSize >= size) ||
         succeeded(VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != nullptr);
}

}  // namespace

MemoryFile::MemoryFile(std::size_t size) {
  static std::atomic<unsigned> count = 0;
  name_ =
      fmt::format("{}{}-{}-{}", section_prefix, GetCurrentProcessId(), GetTickCount64(), ++count);
  descriptor_ =
      own_handle(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE | SEC_RESERVE, 0,
                                    static_cast<DWORD>(size), widened(name_).c_str()));
  if (!descriptor_) throw_errno("make shared memory");
  map_start();
}

MemoryFile::MemoryFile(Descriptor from) : descriptor_(std::move(from)) {
  map_start();
  close_descriptor();
}

MemoryFile::~MemoryFile() { UnmapViewOfFile(start_); }

void MemoryFile::map_start() {
  start_ = static_cast<char*>(MapViewOfFile(handle_of(descriptor_), FILE_MAP_WRITE, 0, 0, 0));
  if (!succeeded(start_ != nullptr)) throw_errno("map shared memory");
  size_ = size_of_view(start_);
  start_size_ = std::min(size_, committed_at_first);
  if (!commit(start_, start_size_)) throw_errno("map shared memory");
}

char* MemoryFile::reach(std::size_t end) {
  if (end <= start_size_ || (end <= size_ && whole_ != nullptr)) return start_;
  if (end > size_ || !commit(start_, size_)) return nullptr;
  return whole_ = start_;
}

void MemoryFile::zero(std::size_t size) {
  size = std::min(size, size_);
  std::memset(start_, 0, reach(size) != nullptr ? size : start_size_);
}

std::string MemoryFile::path() const { return name_; }

Descriptor MemoryFile::open(const std::string& path) {
  if (path.starts_with(section_prefix))
    return own_handle(OpenFileMappingW(FILE_MAP_WRITE, FALSE, widened(path).c_str()));
  // Under Wine it is a file of the host's, which has no name in any folder unless it is another's.
  const Descriptor file = open_file(path, Opening::update);
  if (!file || status_of(file.get()).value_or(EntryStatus()).names != 0) return {};
  return own_handle(CreateFileMappingW(handle_of(file), nullptr, PAGE_READWRITE, 0, 0, nullptr));
}

bool MemoryFile::is_mapped_by(int /*id*/, int /*maker*/) { return false; }

SharedMemory::SharedMemory(std::size_t size)
    : data_(static_cast<char*>(
          VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))),
      size_(size) {
  if (!succeeded(data_ != nullptr)) throw_errno("map shared memory");
}

SharedMemory::~SharedMemory() { VirtualFree(data_, 0, MEM_RELEASE); }

}  // namespace assay::detail::os
