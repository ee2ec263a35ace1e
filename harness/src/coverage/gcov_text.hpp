// What gcov and `llvm-cov gcov` print of one object. Lines count as they do for gcovr: a bare brace
// or `else` only where it ran, and none that an LCOV_EXCL or GCOVR_EXCL comment leaves out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/harness/project.hpp"
#include "coverage.hpp"

namespace assay::detail {

/// The tool that goes with the build's compiler, with its options. Throws Error when there is none.
std::vector<std::string> gcov_command(const Project& instrumented);

/// Adds to the file that `file_named` gives for each source, which is null for one that is not
/// wanted.
void add_gcov_text(std::string_view printed,
                   FunctionRef<FileCoverage*(const std::string&)> file_named);

/// After all the objects have been added.
void drop_excluded_lines(FileCoverage& file);

}  // namespace assay::detail
