#include "report.hpp"

#include <algorithm>
#include <array>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/property/regression.hpp"
#include "assay/snapshot/print.hpp"

namespace assay::detail {
namespace {

bool is_name_unit(char unit) {
  return unit == '_' || (unit & 0x80) != 0 || (unit >= '0' && unit <= '9') ||
         ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z');
}

void add_parameter(std::vector<std::string>& names, std::string_view declaration) {
  declaration = trim(declaration);
  std::size_t start = declaration.size();
  while (start > 0 && is_name_unit(declaration[start - 1])) --start;
  const std::string_view type = trim(declaration.substr(0, start));
  if (type.ends_with('&') && trim(type.substr(0, type.size() - 1)).ends_with("Choices")) return;

  constexpr std::array<std::string_view, 6> type_words = {"int",  "long",   "short",
                                                          "char", "double", "const"};
  const std::string_view name = declaration.substr(start);
  const bool is_type = type.empty() || type.ends_with("::") || type == "const" ||
                       std::find(type_words.begin(), type_words.end(), name) != type_words.end();
  names.emplace_back(is_type ? "" : name);
}

}  // namespace

std::vector<std::string> parameter_names(std::string_view parameters) {
  std::vector<std::string> names;
  int depth = 0;
  std::size_t start = 1;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const char unit = parameters[at];
    if (std::string_view("(<[{").find(unit) != std::string_view::npos) ++depth;
    if (std::string_view(")>]}").find(unit) != std::string_view::npos) --depth;
    if ((unit == ',' && depth == 1) || (at > 1 && at + 1 == parameters.size())) {
      add_parameter(names, parameters.substr(start, at - start));
      start = at + 1;
    }
  }
  return names;
}

std::string describe_input(const std::vector<std::string>& input,
                           const std::vector<std::string>& places, std::size_t parts,
                           std::string_view parameters) {
  const std::vector<std::string> values = abridged_input(input);
  std::vector<std::string> names = parameter_names(parameters);
  if (names.size() != parts) names.assign(parts, "");
  std::string text;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::string name = index >= parts          ? fmt::format("draw {}", index - parts + 1)
                             : !names[index].empty() ? names[index]
                                                     : fmt::format("parameter {}", index + 1);
    std::string entry = fmt::format("{} = {}", name, values[index]);
    constexpr std::size_t widest = 100;
    if (entry.size() > widest) entry = indented(entry, true);
    const bool is_count_of_rest = values.size() < input.size() && index + 1 == values.size();
    if (!is_count_of_rest && !places[index].empty()) {
      entry.insert(std::min(entry.find('\n'), entry.size()), "  // " + places[index]);
    }
    text += indent(entry, "  ");
  }
  if (values.size() < parts) return "  (its generator failed before it gave an input)\n";
  return text.empty() ? "  (nothing was drawn)\n" : text;
}

}  // namespace assay::detail
