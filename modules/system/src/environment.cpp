#include "assay/system/environment.hpp"

#include <algorithm>
#include <cctype>

#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "file_calls.hpp"
#include "process_calls.hpp"

namespace assay::detail::os {
namespace {

/// On Windows a name may start with "=".
std::string_view variable_name(std::string_view entry) {
  return entry.substr(0, entry.find('=', 1));
}

bool is_entry_of(std::string_view entry, std::string_view name) {
  const auto upper = [](char c) { return std::toupper(static_cast<unsigned char>(c)); };
  if (is_windows) return std::ranges::equal(variable_name(entry), name, {}, upper, upper);
  return entry.starts_with(name) && variable_name(entry) == name;
}

std::optional<std::string> program_at(const std::string& path) {
  if (is_windows && is_regular_file(path + ".exe")) return path + ".exe";
  return is_regular_file(path) && may_run(path) ? std::optional(path) : std::nullopt;
}

}  // namespace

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

std::optional<std::string> variable_with(const EnvironmentChanges& changes, std::string_view name) {
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    if (!is_entry_of(*change, name)) continue;
    return change->size() == name.size() ? std::nullopt
                                         : std::optional(change->substr(name.size() + 1));
  }
  return get_variable(std::string(name).c_str());
}

std::vector<std::string> environment_with(const EnvironmentChanges& changes) {
  std::vector<std::string> entries = own_environment();
  for (const std::string& change : changes) {
    const std::string_view name = variable_name(change);
    std::erase_if(entries, [&](const std::string& entry) { return is_entry_of(entry, name); });
    if (name.size() < change.size()) entries.push_back(change);
  }
  return entries;
}

std::optional<std::string> find_on_path(const std::string& name, const std::string& path_variable) {
  if (file_name(name) != name) return program_at(name);
  for (const std::string_view folder : split(path_variable, path_list_separator)) {
    if (auto path = program_at(std::string(folder.empty() ? "." : folder).append("/").append(name)))
      return path;
  }
  return std::nullopt;
}

std::optional<std::string> find_on_path(const std::string& name) {
  return find_on_path(name, get_variable("PATH").value_or("/usr/bin:/bin"));
}

}  // namespace assay::detail::os
