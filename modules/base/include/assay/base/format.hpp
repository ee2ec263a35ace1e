// fmt, compiled once. Include this in source files of the libraries and the harness only: users do
// not have fmt, and the gtest module is compiled in their build.
#pragma once

#include <fmt/core.h>

#include <string>

#include "assay/base/error.hpp"

namespace assay::detail {

/// An Error with a formatted message, for `throw error("cannot read {}", path)`.
template <class... Args>
Error error(fmt::format_string<Args...> message, Args&&... args) {
  return Error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace assay::detail
