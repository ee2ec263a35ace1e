#include "assay/system/symbols.hpp"

#include "elf_records.hpp"

namespace assay::detail::os {

void for_each_own_function(
    FunctionRef<void(std::string_view name, std::uintptr_t start, std::uintptr_t end)> visit) {
  const Descriptor file = open_file("/proc/self/exe", Opening::read);
  const auto header = records_at<ElfW(Ehdr)>(file, 0);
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
