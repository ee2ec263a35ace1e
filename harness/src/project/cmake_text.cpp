#include "cmake_text.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

std::string cmake_argument(std::string_view text) {
  std::string fence = "=";
  while (text.find("]" + fence) != std::string_view::npos) fence += '=';
  // CMake drops a line end that follows the opening bracket.
  return fmt::format("[{0}[{1}{2}]{0}]", fence, text.starts_with('\n') ? "\n" : "", text);
}

std::string cmake_arguments(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(" ").append(cmake_argument(word));
  return text;
}

std::string cmake_list(std::vector<std::string> items) {
  for (std::string& item : items) item = replace_all(item, ";", "\\;");
  return join(items, ";");
}

}  // namespace assay::detail
