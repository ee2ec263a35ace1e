// Assay's paths are UTF-8 text with "/" between the names, on every system. These two convert them
// for the standard library and for users.
#pragma once

#include <filesystem>
#include <string>

namespace assay::detail::os {

std::filesystem::path to_path(const std::string& text);
std::string to_text(const std::filesystem::path& path);

}  // namespace assay::detail::os
