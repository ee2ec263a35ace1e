// For the tests of every module. GoogleMock 1.10 has no matcher of exceptions.
#pragma once

#include <string>

#include "assay/base/error.hpp"

namespace assay::detail {

/// The message of the Error that `action` throws, or nothing.
template <class Action>
std::string error_text(const Action& action) {
  try {
    action();
  } catch (const Error& problem) {
    return problem.what();
  }
  return {};
}

}  // namespace assay::detail
