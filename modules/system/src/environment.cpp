#include "assay/system/environment.hpp"

#include <unistd.h>

#include <cstdlib>

#include "assay/base/text.hpp"
#include "assay/system/descriptor.hpp"
#include "assay/system/entries.hpp"
#include "variable_watch.hpp"

namespace assay::detail::os {
namespace {

std::string_view variable_name(std::string_view entry) { return entry.substr(0, entry.find('=')); }

}  // namespace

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

void change_environment(const EnvironmentChanges& changes) {
  for (const std::string& change : changes) {
    const std::string name(variable_name(change));
    if (name.size() == change.size()) {
      unset_variable(name);
    } else {
      set_variable(name, change.substr(name.size() + 1));
    }
  }
}

void lend_variables(std::vector<std::string> entries, std::vector<std::string>& storage) {
  for (std::string& entry : entries) putenv(entry.data());
  storage = std::move(entries);
}

std::optional<std::string> variable_with(const EnvironmentChanges& changes, std::string_view name) {
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    if (!change->starts_with(name) || variable_name(*change) != name) continue;
    return *change == name ? std::nullopt : std::optional(change->substr(name.size() + 1));
  }
  return get_variable(std::string(name).c_str());
}

std::vector<std::string> environment_with(const EnvironmentChanges& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    entries.emplace_back(*entry);
  }
  for (const std::string& change : changes) {
    const std::string_view name = variable_name(change);
    std::erase_if(entries, [&](const std::string& entry) { return variable_name(entry) == name; });
    if (name.size() < change.size()) entries.push_back(change);
  }
  return entries;
}

std::optional<std::string> find_on_path(const std::string& name, const std::string& path_variable) {
  const auto can_run = [](const std::string& path) {
    return is_regular_file(path) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) {
    return can_run(name) ? std::optional(name) : std::nullopt;
  }
  for (const std::string_view folder : split(path_variable, ':')) {
    std::string path = std::string(folder.empty() ? "." : folder).append("/").append(name);
    if (can_run(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> find_on_path(const std::string& name) {
  return find_on_path(name, get_variable("PATH").value_or("/usr/bin:/bin"));
}

}  // namespace assay::detail::os
