// Building before the tests run. Two builds in one folder corrupt its files, and the tests may
// themselves have been started by a build, as by `ninja all test`.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Brings `targets` up to date, and never beside another build in the same folder. Prints what the
/// build prints, unless there was nothing to do, on standard error. Throws BuildFailed.
void build_targets(const Project& project, const std::vector<std::string>& targets);

/// The sources and headers that the last builds have read. Only Ninja tells.
std::vector<std::string> files_compiled_in(const Project& project);

/// The files that the project's own commands make. Only Ninja tells.
std::vector<std::string> files_generated_in(const Project& project);

/// Has CMake write the files of a build again. False when there is no CMake to ask, or it fails.
bool configure_again(const std::string& build_dir);

[[noreturn]] void refuse_moved_build(const Project& project);

}  // namespace assay::detail
