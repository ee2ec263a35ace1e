// The system that the sample is built for: the toolchain that ASSAY_SAMPLE_SYSTEM names, or else
// this machine. `./dev matrix` sets it to each.
#pragma once

#include <string>

#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {

inline std::string sample_system() {
  return detail::os::get_variable("ASSAY_SAMPLE_SYSTEM").value_or("");
}

inline Files files_for_any_system() {
  Files files = files_in("integration/systems/sample");
  std::string& source = files.at("sé paré.cpp");
  source = detail::replace_all(source, "\n", "\r\n");
  return files;
}

/// With Assay's sources, and nothing else of Assay's.
inline Arguments cross_options(const std::string& system) {
  const std::string& checkout = toolchain().checkout;
  return {
      "-DCMAKE_TOOLCHAIN_FILE=" + checkout + "/integration/systems/toolchains/" + system + ".cmake",
      "-DASSAY_SOURCES=" + checkout, "-DGTEST_SOURCES=/usr/src/googletest",
      "-DFETCHCONTENT_SOURCE_DIR_ASSAY_PCRE2=" + checkout + "/.cache/sources/pcre2"};
}

inline SampleProject project_for_system() {
  if (sample_system().empty()) return SampleProject::shared(files_for_any_system());
  Arguments options = cross_options(sample_system());
  options.push_back("-DASSAY_HOST_BINARY=" + toolchain().assay);
  if (sample_system() == "windows" || sample_system() == "macos")
    options.push_back("-DFETCHCONTENT_SOURCE_DIR_ASSAY_PUGIXML=" + toolchain().checkout +
                      "/.cache/sources/pugixml");
  return SampleProject::shared(files_for_any_system(), options);
}

}  // namespace assay::samples
