#include "profiles.hpp"

#include <algorithm>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/native_path.hpp"

namespace assay::detail {
namespace {

void keep_profile(const std::string& path, const std::string& destination) {
  const std::filesystem::path profile = os::to_path(path);
  const std::string bytes = os::read_file(path);
  const std::string kept = destination + '/' + os::file_name(path);
  os::make_folders(destination);
  const os::FileLock other_tests(destination);
  if (const auto earlier = os::read_file_if_present(kept)) {
    os::rename_entry(kept, fmt::format("{}/{}-{:016x}{}", destination, os::to_text(profile.stem()),
                                       stable_hash(*earlier), os::to_text(profile.extension())));
  }
  os::publish_file(kept, bytes);
}

}  // namespace

std::vector<std::string> anchored_profile_variables(const Suite& suite) {
  std::vector<std::string> changes;
  if (!suite.working_directory.empty() || suite.binary_dir.empty()) return changes;
  for (const char* name : {"LLVM_PROFILE_FILE", "GCOV_PREFIX", "GMON_OUT_PREFIX"}) {
    const std::string place = suite.variable(name).value_or("");
    // To LLVM, %t is TMPDIR.
    if (place.empty() || os::is_absolute(place) || place.starts_with("%t")) continue;
    changes.push_back(fmt::format("{}={}/{}", name, suite.binary_dir, place));
  }
  return changes;
}

void rescue_profiles(const std::string& folder, const std::vector<os::CopiedTree>& data,
                     const std::string& destination) {
  namespace fs = std::filesystem;
  constexpr int deepest = 16;
  std::error_code failed;
  for (fs::recursive_directory_iterator
           entry(os::to_path(folder), fs::directory_options::skip_permission_denied, failed),
       end;
       !failed && entry != end; entry.increment(failed)) {
    if (entry.depth() == deepest) entry.disable_recursion_pending();
    const std::string path = os::to_text(entry->path());
    if (!path.ends_with(".profraw") && !path.ends_with("/gmon.out")) continue;
    const auto came_with = [&](const os::CopiedTree& tree) {
      return path.starts_with(tree.to) && os::exists(tree.from + path.substr(tree.to.size()));
    };
    if (!os::is_regular_file(path) || std::ranges::any_of(data, came_with)) continue;
    try {
      keep_profile(path, destination);
    } catch (const Error& problem) {
      os::write_all(os::standard_errors,
                    fmt::format("assay: a profile is lost: {}\n", problem.what()));
    }
  }
}

}  // namespace assay::detail
