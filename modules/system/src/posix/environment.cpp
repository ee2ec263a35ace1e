#include "assay/system/environment.hpp"

#include <cstdlib>

#include "../process_calls.hpp"
#include "../variable_watch.hpp"
#include "posix.hpp"

namespace assay::detail::os {

std::optional<std::string> get_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_variable(const std::string& name, const std::string& value) {
  const UnwatchedVariables own_work;
  if (setenv(name.c_str(), value.c_str(), 1) != 0) throw_errno("set the variable", name);
}

void unset_variable(const std::string& name) {
  const UnwatchedVariables own_work;
  unsetenv(name.c_str());
}

void lend_variables(std::vector<std::string> entries, std::vector<std::string>& storage) {
  for (std::string& entry : entries) putenv(entry.data());
  storage = std::move(entries);
}

std::vector<std::string> own_environment() {
  std::vector<std::string> entries;
  for (char** entry = own_variables(); entry != nullptr && *entry != nullptr; ++entry)
    entries.emplace_back(*entry);
  return entries;
}

}  // namespace assay::detail::os
