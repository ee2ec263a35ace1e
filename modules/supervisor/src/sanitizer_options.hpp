// The sanitizers' environment variables. Assay's options stand before the user's, since a later one
// wins, and can be told from them again, since one Assay may run inside another.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/system/environment.hpp"

namespace assay::detail {

/// How the name of each log starts.
inline constexpr std::string_view sanitizer_log_name = "assay-report-";

/// `changes`, and further ones by which a program's sanitizers write to "`log`.<process id>", where
/// the user has not chosen a place. An empty `log` only removes Assay's options.
os::EnvironmentChanges with_sanitizer_log(os::EnvironmentChanges changes, const std::string& log);

/// The value that the user has given `option` for the sanitizers of this process.
std::optional<std::string> users_sanitizer_option(std::string_view option);
/// Whether the user's `variable`, with `changes` made, lets a program that was reported succeed.
bool has_exit_code_zero(const char* variable, const os::EnvironmentChanges& changes);

/// Takes Assay's options back from this process's sanitizers. Its programs still get them.
void restore_own_sanitizer_log();

}  // namespace assay::detail
