#include "assay/system/open_files.hpp"

#include <charconv>

#include "../file_calls.hpp"
#include "assay/base/text.hpp"
#include "assay/system/process_tree.hpp"
#include "proc.hpp"

namespace assay::detail::os {

std::string read_open_file(int descriptor, std::size_t offset, std::size_t size) {
  const Descriptor file = open_file(path_of_descriptor(descriptor), Opening::read);
  std::string bytes(size, '\0');
  const std::ptrdiff_t count = file ? read_bytes_at(file.get(), bytes, offset) : -1;
  if (count < 0) throw_errno("read back", path_of_descriptor(descriptor));
  bytes.resize(static_cast<std::size_t>(count));
  return bytes;
}

std::string file_mapped_at(const void* address) {
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  const std::string maps = read_proc(process_id(), "maps");
  for (const std::string_view line : lines(maps)) {
    const char* const line_end = line.data() + line.size();
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    std::from_chars(std::from_chars(line.data(), line_end, start, 16).ptr + 1, line_end, end, 16);
    if (wanted < start || wanted >= end) continue;
    return std::string(line.substr(std::min(line.find('/'), line.size())));
  }
  return {};
}

}  // namespace assay::detail::os
