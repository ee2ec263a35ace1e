#include "assay/snapshot/aggregate.hpp"

#include <algorithm>

#include "characters.hpp"

namespace assay::detail {
namespace {

std::string_view identifier_that_ends(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && is_identifier_byte(text[start - 1])) --start;
  return text.substr(start);
}

/// Less what follows the template's argument: "]", or for MSVC ">(void)".
std::string_view without_end(std::string_view signature) {
  return signature.substr(0,
                          signature.ends_with(']') ? signature.size() - 1 : signature.rfind('>'));
}

}  // namespace

std::string_view type_name_in(std::string_view spelling) {
  spelling = without_end(spelling);
  for (int depth = 0; !spelling.empty() && (depth > 0 || spelling.back() == '>');) {
    depth += spelling.back() == '>' ? 1 : spelling.back() == '<' ? -1 : 0;
    spelling.remove_suffix(1);
  }
  return identifier_that_ends(spelling);
}

std::string_view member_name_in(std::string_view signature) {
  signature = without_end(signature);
  return identifier_that_ends(signature.substr(0, signature.find_last_not_of(")} ") + 1));
}

}  // namespace assay::detail
