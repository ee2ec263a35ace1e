// Tests as CTest sees them once every script has run, from `ctest --show-only=json-v1`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/supervisor/records.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

struct CTestTest {
  std::string name;
  std::vector<std::string> command;  ///< Empty when CTest cannot find the executable.
  /// As set_tests_properties takes them. One that cannot change a run has an empty value.
  std::vector<Record> properties;
};
void fields(Archive& archive, CTestTest& test);

inline constexpr const char* json_listing_option = "--show-only=json-v1";

/// What ctest printed for that option, in order. The project's own scripts may print before it.
std::vector<CTestTest> parse_ctest_listing(std::string_view output);

/// What the call of ctest `how` would run. Throws BuildFailed.
std::vector<CTestTest> list_with_ctest(os::Spawn how);

}  // namespace assay::detail
