// Tests as CTest sees them once every script has run, from `ctest --show-only=json-v1`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/system/process.hpp"

namespace assay::detail {

/// A list has its items, and any other value is one item, as CMake spells it. A property that
/// cannot change a verdict may have none.
struct CTestProperty {
  std::string name;
  std::vector<std::string> items = {};
};

struct CTestTest {
  std::string name;
  std::vector<std::string> command;  ///< Empty when CTest cannot find the executable.
  std::vector<CTestProperty> properties;

  std::vector<std::string> property(std::string_view wanted) const;
};

/// What the call of ctest `how` would run, in order. Throws BuildFailed.
std::vector<CTestTest> list_with_ctest(os::Spawn how);

}  // namespace assay::detail
