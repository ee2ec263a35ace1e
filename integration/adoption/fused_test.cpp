// Projects that keep GoogleTest as one header, which has none of its other headers beside it.
#include <set>

#include "adoption.hpp"

namespace assay::samples {
namespace {

/// The text of `header`, with that of each header of its own folder in place of the first #include.
std::string fused(const std::string& header, std::set<std::string>& seen) {
  if (!seen.insert(header).second) return "";
  const std::string own = "#include \"" + header.substr(0, header.find('/') + 1);
  const std::string source = detail::os::read_file(toolchain().gtest_headers + "/" + header);
  std::string text;
  for (const std::string_view line : detail::lines(source)) {
    const std::size_t name = own.find('"') + 1;
    if (line.starts_with(own))
      text += fused(std::string(line.substr(name, line.find('"', name) - name)), seen);
    else if (line.starts_with("#include \"gtest/"))
      text += "#include \"gtest/gtest.h\"\n";
    else
      text += std::string(line) + "\n";
  }
  return text;
}

TEST(FusedGoogleTest, ServesEveryModule) {
  Files files = new_project();
  std::set<std::string> seen;
  for (const std::string header : {"gtest/gtest.h", "gmock/gmock.h"})
    files["fused/" + header] = fused(header, seen);
  files["empty.cpp"] = "";
  files["CMakeLists.txt"].insert(0, R"(cmake_minimum_required(VERSION 3.22)
project(Fused CXX)
enable_testing()
find_package(Threads REQUIRED)
add_library(gtest STATIC empty.cpp)
target_include_directories(gtest SYSTEM PUBLIC fused)
foreach(part IN ITEMS gmock gtest)
  find_library(${part}_file ${part} HINTS "${GTest_DIR}/../.." REQUIRED)
  target_link_libraries(gtest PUBLIC "${${part}_file}" Threads::Threads)
endforeach()
find_package(Assay REQUIRED)
)");
  SampleProject project(files);
  project.build().checked();
  expect_right_verdicts(project, "Everything");
}

}  // namespace
}  // namespace assay::samples
