// The tools that this build of Assay was made with. Sample projects use the same ones, which is how
// `./dev matrix` puts them on other versions.
#pragma once

#include <string>

namespace assay::samples {

struct Toolchain {
  std::string cmake;
  std::string ctest;
  std::string cpack;
  std::string generator;  ///< ASSAY_SAMPLE_GENERATOR in the environment, or this build's.
  std::string compiler;
  std::string flags;  ///< This build's CMAKE_CXX_FLAGS, which its libraries need in a link.
  std::string linker_flags;
  std::string launcher;   ///< ccache, or empty.
  std::string gtest_dir;  ///< For GTest_DIR.
  std::string gtest_headers;
  std::string detected;  ///< The folder where CMake keeps what it found out about `compiler`.

  std::string checkout;  ///< Assay's sources.
  std::string build;     ///< This build of them.
  std::string prefix;    ///< Where this build is installed for the tests.
  std::string assay;     ///< The assay binary in `prefix`.
  std::string samples;   ///< Holds the sample projects.

  bool is_multi_config() const { return generator == "Ninja Multi-Config"; }
};

const Toolchain& toolchain();

}  // namespace assay::samples
