// An instrumented program writes its profile into its working folder unless it is told otherwise,
// and a test's own working folder is removed. Profiles go where CTest would have run the test.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/suite.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {

/// "NAME=value" for each variable that gives profiles a relative place, with an absolute one.
std::vector<std::string> anchored_profile_variables(const Suite& suite);

/// Copies the profiles in `folder` to `destination`, unless they came with the `data`. One that is
/// there under the same name is moved aside.
void rescue_profiles(const std::string& folder, const std::vector<os::CopiedTree>& data,
                     const std::string& destination);

}  // namespace assay::detail
