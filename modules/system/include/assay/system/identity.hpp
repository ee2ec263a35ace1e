// Who and where this process is.
#pragma once

#include <string>

namespace assay::detail::os {

std::string host_name();
/// The name of the effective user, or the user's number where it has no name.
std::string user_name();

}  // namespace assay::detail::os
