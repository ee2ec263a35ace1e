// This process's variables, and those of the programs that it starts. As in the C library, a change
// is not safe beside another thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace assay::detail::os {

std::optional<std::string> get_variable(const char* name);
void set_variable(const std::string& name, const std::string& value);
void unset_variable(const std::string& name);

/// Changes to an environment, in order: "NAME=value" sets, and "NAME" unsets.
using EnvironmentChanges = std::vector<std::string>;
void change_environment(const EnvironmentChanges& changes);
/// Sets each "NAME=value" without the copy that is otherwise kept for ever. The text is moved to
/// `storage`, which must outlive its use, and may be used again for the same names.
void lend_variables(std::vector<std::string> entries, std::vector<std::string>& storage);
/// This process's "NAME=value" entries with `changes` made.
std::vector<std::string> environment_with(const EnvironmentChanges& changes);

/// The executable that a shell would start for `name`, or nothing.
std::optional<std::string> find_on_path(const std::string& name, const std::string& path_variable);
std::optional<std::string> find_on_path(const std::string& name);

}  // namespace assay::detail::os
