// The exceptions by which a generator leaves a case. Neither is a std::exception, so that a body's
// own handlers let them pass.
#pragma once

#include <string>

namespace assay::detail {

struct Discarded {};

struct Refused {
  std::string message;
};

}  // namespace assay::detail
