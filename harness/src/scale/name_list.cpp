#include "name_list.hpp"

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

std::vector<std::string> read_list(const std::string& file) {
  const std::string contents = os::read_file(file);
  if (!is_utf8(contents) || contents.find('\0') != std::string::npos) {
    throw error("{} is not UTF-8 text; save it as that", file);
  }
  std::vector<std::string> entries;
  for (const std::string_view line : lines(without_byte_order_mark(contents))) {
    const std::string_view entry = trim(line);
    if (!entry.empty() && !entry.starts_with('#')) entries.emplace_back(entry);
  }
  return entries;
}

}  // namespace assay::detail
