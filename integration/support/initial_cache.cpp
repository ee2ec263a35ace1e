#include "initial_cache.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

bool chooses_compiler(const std::string& option) {
  return option.starts_with("-DCMAKE_CXX_COMPILER=") || option.starts_with("-DCMAKE_SYSTEM_") ||
         option.starts_with("-DCMAKE_TOOLCHAIN_FILE=");
}

}  // namespace

std::string write_initial_cache(const std::string& build, const Arguments& options) {
  namespace fs = std::filesystem;
  const Toolchain& tools = toolchain();
  std::map<std::string, std::string> entries = {
      {"CMAKE_PREFIX_PATH", tools.prefix},    {"GTest_DIR", tools.gtest_dir},
      {"CMAKE_CXX_COMPILER", tools.compiler}, {"CMAKE_CXX_COMPILER_LAUNCHER", tools.launcher},
      {"CMAKE_CXX_FLAGS", tools.flags},       {"CMAKE_EXE_LINKER_FLAGS", tools.linker_flags}};
  const auto is_toolchain = [](const std::string& option) {
    return option.starts_with("-DCMAKE_TOOLCHAIN_FILE=");
  };
  if (std::ranges::any_of(options, is_toolchain))
    entries = {{"CMAKE_CXX_COMPILER_LAUNCHER", tools.launcher},
               {"CMAKE_C_COMPILER_LAUNCHER", tools.launcher}};
  if (!detail::os::can_fork()) entries["ASSAY_PORTABLE"] = "ON";
  // Examining the compiler is most of a small project's configure, and this build has done it.
  if (std::none_of(options.begin(), options.end(), chooses_compiler)) {
    const fs::path from = tools.detected;
    const fs::path to = fs::path(build) / "CMakeFiles" / from.filename();
    fs::create_directories(to);
    for (const char* name : {"CMakeSystem.cmake", "CMakeCXXCompiler.cmake"}) {
      fs::copy_file(from / name, to / name, fs::copy_options::overwrite_existing);
    }
    entries.insert({{"CMAKE_PLATFORM_INFO_INITIALIZED", "1"},
                    {"CMAKE_EXECUTABLE_FORMAT", "ELF"},
                    {"CMAKE_HAVE_LIBC_PTHREAD", "1"}});
  }
  std::string script;
  for (const auto& [name, value] : entries) {
    script += fmt::format("set({} [=[{}]=] CACHE STRING \"\")\n", name, value);
  }
  std::string path = build + "/initial-cache.cmake";
  detail::os::publish_file(path, script);
  return path;
}

}  // namespace assay::samples
