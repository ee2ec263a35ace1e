// Puts a state into the user's folder. What is already as it should be is not touched, no symlink
// is followed, and no file is written that has a second name, which may be outside the folder.
#pragma once

#include <string>

#include "disk_model.hpp"

namespace assay::detail {

/// Throws when it cannot.
void lay_out(const Tree& tree, const std::string& folder);

/// Throws Error unless a sweep may take over `folder`, a real path.
void require_own_folder(const std::string& folder);

/// A kill in a sweep leaves the folder in one of its states. So unless it is temporary, this keeps
/// `original` in `<folder>.assay-old`, and returns that path for the caller to remove.
std::string keep_spare(const Tree& original, const std::string& folder);

}  // namespace assay::detail
