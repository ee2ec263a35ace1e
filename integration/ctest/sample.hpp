// The project in sample/, which the tests of this folder edit and add to.
#pragma once

#include "../running/callers.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"

namespace assay::samples {

namespace os = detail::os;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// `more` is CMake code for the end of the top CMakeLists.txt.
inline SampleProject answer_sample(const std::string& more = {}) {
  SampleProject project = SampleProject::shared(files_in("integration/ctest/sample"));
  if (!more.empty()) project.write("more.cmake", more);
  return project;
}

inline bool has_cmake(const std::string& version) {
  return run_tool({toolchain().ctest, "--version"}).out >= "ctest version " + version;
}

/// CMake wraps and indents its messages, and ctest its JSON.
inline std::string one_line(const std::string& text) {
  return detail::Pattern(R"(\s+)").replace(text, " ");
}

}  // namespace assay::samples
