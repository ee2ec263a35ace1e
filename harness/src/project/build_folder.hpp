// Which build a command means, when it is typed anywhere in the project.
#pragma once

#include <string>

namespace assay::detail {

/// `given` is -B. Without it, this is the build that holds the current folder, or else one that was
/// made from the sources that do. Throws Error when there is none, or it has no tests of Assay's.
std::string find_build_folder(const std::string& given);

}  // namespace assay::detail
