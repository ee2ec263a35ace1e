#include "name_list.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

std::vector<std::string> read_list(const std::string& file) {
  const std::string contents = os::read_file(file);
  if (!is_utf8(contents) || contents.find('\0') != std::string::npos) {
    throw error("{} is not UTF-8 text; save it as that", file);
  }
  std::string_view text = contents;
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> entries;
  for (const std::string_view line : lines(text)) {
    const std::string_view entry = trim(line);
    if (!entry.empty() && !entry.starts_with('#')) entries.emplace_back(entry);
  }
  return entries;
}

}  // namespace assay::detail
