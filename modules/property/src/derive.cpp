#include "assay/property/derive.hpp"

#include "assay/base/format.hpp"

namespace assay::detail {

std::string_view derived_name(std::string_view spelling) {
  if (spelling.starts_with('(')) spelling = spelling.substr(1, spelling.size() - 2);
  return spelling.ends_with('>') ? spelling.substr(0, spelling.find('<')) : spelling;
}

void refuse_endless(std::string_view spelling) {
  refuse(
      fmt::format("{} has no finite value: each one must contain another. Draw a pointer with "
                  "(member, assay::or_null), or hold it in an optional, a container or a variant.",
                  derived_name(spelling)));
}

}  // namespace assay::detail
