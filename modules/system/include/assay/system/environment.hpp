// This process's variables, and those of the programs that it starts. As in the C library, a change
// is not safe beside another thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/system/platform.hpp"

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
/// One of this process's variables with `changes` made.
std::optional<std::string> variable_with(const EnvironmentChanges& changes, std::string_view name);
/// This process's "NAME=value" entries with `changes` made.
std::vector<std::string> environment_with(const EnvironmentChanges& changes);

/// A program that starts with this variable set notes which of its variables it reads.
inline constexpr const char* watch_variable = "ASSAY_WATCH_VARIABLES";
/// For the very start of such a program, before any library's initialiser. Does nothing in others.
void watch_variables(char** entries);
/// The names that it has asked for since, set or not. Nothing when it may have read any variable.
std::optional<std::vector<std::string>> variables_read();

/// Has the next call of `getopt` start a new command line.
void restart_getopt();

/// The executable that a shell would start for `name`, or nothing.
std::optional<std::string> find_on_path(const std::string& name, const std::string& path_variable);
std::optional<std::string> find_on_path(const std::string& name);

}  // namespace assay::detail::os
