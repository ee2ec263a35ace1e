#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

std::vector<std::string> modified_environment(std::vector<std::string> environment,
                                              const std::vector<Record>& properties,
                                              std::string* unknown) {
  const std::vector<std::string> entries = items_of(properties, "ENVIRONMENT_MODIFICATION");
  if (entries.empty()) return environment;
  const os::EnvironmentChanges unmodified = environment;
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.find('=');
    const std::size_t colon = entry.find(':', equals);
    const bool is_whole = colon != std::string::npos;
    const std::string name = entry.substr(0, equals);
    const std::string operation = is_whole ? entry.substr(equals + 1, colon - equals - 1) : "";
    const std::string operand = is_whole ? entry.substr(colon + 1) : "";
    const std::string kind = operation.substr(0, operation.rfind('_'));
    std::optional<std::string> value;
    if (operation == "set") {
      value = operand;
    } else if (operation == "reset") {
      value = os::variable_with(unmodified, name);
    } else if ((kind == "string" || kind == "path_list" || kind == "cmake_list") &&
               (operation.ends_with("_append") || operation.ends_with("_prepend"))) {
      const std::string old = os::variable_with(environment, name).value_or("");
      const std::string gap(old.empty() || kind == "string" ? 0 : 1,
                            kind == "path_list" ? os::path_list_separator : ';');
      const bool appends = operation.ends_with("_append");
      value = std::string(appends ? old : operand).append(gap).append(appends ? operand : old);
    } else if (operation != "unset") {
      if (unknown != nullptr) *unknown = entry;
      continue;
    }
    environment.push_back(value ? std::string(name).append("=").append(*value) : name);
  }
  return environment;
}

}  // namespace assay::detail
