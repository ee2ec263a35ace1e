// What the rest of this module needs of `watch_variables`.
#pragma once

namespace assay::detail::os {

/// While one lives, a look at the whole environment is Assay's, and not the watched program's.
class UnwatchedVariables {
 public:
  UnwatchedVariables();
  ~UnwatchedVariables();
  UnwatchedVariables(const UnwatchedVariables&) = delete;
  UnwatchedVariables& operator=(const UnwatchedVariables&) = delete;
};

}  // namespace assay::detail::os
