#include "assay/system/symbols.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <vector>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {
namespace {

/// Empty unless all are there.
template <class Record>
std::vector<Record> records_at(const Descriptor& file, std::size_t offset, std::size_t bytes) {
  std::vector<Record> records(bytes / sizeof(Record));
  bytes = records.size() * sizeof(Record);
  const ssize_t count = ::pread(file.get(), records.data(), bytes, static_cast<off_t>(offset));
  if (count != static_cast<ssize_t>(bytes)) records.clear();
  return records;
}

}  // namespace

void for_each_own_function(
    FunctionRef<void(std::string_view name, std::uintptr_t start, std::uintptr_t end)> visit) {
  const Descriptor file(::open("/proc/self/exe", O_RDONLY | O_CLOEXEC));
  const auto header = records_at<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr)));
  if (header.empty()) return;
  const auto sections =
      records_at<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum * sizeof(ElfW(Shdr)));
  for (const auto& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    const auto& strings = sections.at(table.sh_link);
    const auto names = records_at<char>(file, strings.sh_offset, strings.sh_size);
    for (const auto& symbol : records_at<ElfW(Sym)>(file, table.sh_offset, table.sh_size)) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_name < names.size()) {
        visit(&names[symbol.st_name], symbol.st_value, symbol.st_value + symbol.st_size);
      }
    }
  }
}

}  // namespace assay::detail::os
