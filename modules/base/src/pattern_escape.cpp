// Apart from pattern.cpp, so that a test executable which only prints a pattern loads no PCRE2.
#include "assay/base/pattern.hpp"

namespace assay::detail {

std::string Pattern::escape(std::string_view text) {
  constexpr std::string_view special = "\\^$.|?*+()[]{}";
  std::string expression;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) expression += '\\';
    expression += c;
  }
  return expression;
}

}  // namespace assay::detail
