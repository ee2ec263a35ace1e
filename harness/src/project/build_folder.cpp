#include "build_folder.hpp"

#include <algorithm>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "cmake_cache.hpp"
#include "preset_files.hpp"

namespace assay::detail {
namespace {

bool has_cmake_cache(const std::string& folder) { return os::exists(folder + "/CMakeCache.txt"); }
bool has_cmake_lists(const std::string& folder) { return os::exists(folder + "/CMakeLists.txt"); }

/// A build runs commands, and anyone may have put one into a shared folder such as /tmp.
bool is_trusted(const std::string& build) {
  return os::is_this_users(build) || !os::is_this_users(os::current_folder());
}

std::string checked_build_folder(const std::string& folder) {
  if (os::exists(folder + "/.assay")) return folder;
  if (has_cmake_cache(folder))
    throw error("the project in {} declares no tests with Assay", folder);
  const char* advice = "-B takes the top one, which has CMakeCache.txt";
  if (!os::exists(folder)) advice = "it does not exist; run cmake first";
  if (has_cmake_lists(folder))
    advice =
        "it is a source folder, and no build of it was found; run cmake, or give -B or --preset";
  throw error("{} is not a build folder: {}", folder, advice);
}

void add_builds_below(const std::string& folder, int depth, std::set<std::string>& builds) try {
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = os::absolute_path(name, folder);
    if (name == ".git" || !os::is_folder(path)) continue;
    if (has_cmake_cache(path)) {
      builds.insert(path);
    } else if (depth > 1 && !has_cmake_lists(path)) {
      add_builds_below(path, depth - 1, builds);
    }
  }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a folder that cannot be read has none
}

/// The builds of the project whose top is `source`: in it, beside it, or where its presets say.
std::vector<std::string> builds_of(const std::string& source) {
  constexpr int as_in_out_build_debug = 3;
  std::set<std::string> found = preset_build_folders(source);
  add_builds_below(source, as_in_out_build_debug, found);
  add_builds_below(os::parent_path(source), 1, found);
  std::set<std::string> seen;
  std::vector<std::string> builds;
  for (const std::string& build : found) {
    if (!os::exists(build + "/.assay") || !is_trusted(build)) continue;
    const std::string real = os::real_path(build);
    if (os::real_path(cache_entry(build, "CMAKE_HOME_DIRECTORY")) == source &&
        os::real_path(cache_entry(build, "CMAKE_CACHEFILE_DIR")) == real &&
        seen.insert(real).second)
      builds.push_back(build);
  }
  return builds;
}

std::int64_t last_used_ns(const std::string& build) {
  std::int64_t latest = 0;
  for (const char* name : {"/CMakeCache.txt", "/.ninja_log", "/CMakeFiles", "/.assay"})
    latest = std::max(latest, os::stamp_of(build + name).value_or(os::FileStamp()).modified_ns);
  return latest;
}

std::string latest_build_among(const std::vector<std::string>& builds) {
  std::string latest = std::ranges::max(builds, {}, last_used_ns);
  if (builds.size() > 1) {
    os::write_all(
        os::standard_errors,
        fmt::format("assay: using {}, the last used of {}; -B or --preset names another\n", latest,
                    counted(builds.size(), "build")));
  }
  return latest;
}

std::string search_for_build(const std::string& here) {
  if (os::exists(here + "/.assay")) return here;
  if (os::exists(here + "/build/.assay")) return here + "/build";
  for (std::string folder = os::real_path(here);; folder = os::parent_path(folder)) {
    if (has_cmake_cache(folder) && is_trusted(folder)) return folder;
    if (has_cmake_lists(folder)) {
      const std::vector<std::string> builds = builds_of(folder);
      if (std::ranges::count(builds, folder + "/build") > 0) return folder + "/build";
      if (!builds.empty()) return latest_build_among(builds);
    }
    if (os::is_root(folder)) return has_cmake_cache(here + "/build") ? here + "/build" : here;
  }
}

}  // namespace

std::string find_build_folder(const std::string& given) {
  const std::string here = os::current_folder();
  if (!given.empty()) return checked_build_folder(os::absolute_path(given, here));
  // A command must not change its mind, as another build is used meanwhile.
  static const std::string found = search_for_build(here);
  return checked_build_folder(found);
}

}  // namespace assay::detail
