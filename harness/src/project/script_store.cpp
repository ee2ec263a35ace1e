#include "script_store.hpp"

#include <algorithm>
#include <set>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "cache_file.hpp"
#include "cmake_text.hpp"
#include "input_states.hpp"

namespace assay::detail {
namespace {

struct StoredScripts {
  std::string key = {};
  std::vector<std::string> names = {};  ///< The index is last.
};

void fields(Archive& archive, StoredScripts& stored) {
  archive.field("key", stored.key);
  archive.field("names", stored.names);
}

std::string name_of_script(std::string_view text) {
  return fmt::format("{:016x}.cmake", quick_hash(text));
}

}  // namespace

std::optional<std::string> ScriptStore::find(const std::string& key) const {
  const auto stored = read_cache<StoredScripts>(path_of("key"));
  const auto is_whole = [&](const std::string& name) {
    const std::optional<std::string> text = os::read_file_if_present(path_of(name));
    return text && name_of_script(*text) == name;
  };
  if (!stored || stored->key != key || !std::ranges::all_of(stored->names, is_whole))
    return std::nullopt;
  return path_of(stored->names.back());
}

std::string ScriptStore::write(const std::string& script) const {
  std::string name = name_of_script(script);
  if (os::read_file_if_present(path_of(name)) != script) os::publish_file(path_of(name), script);
  return name;
}

std::string ScriptStore::keep(const std::string& key,
                              const std::map<std::string, std::string>& scripts) const {
  os::make_folders(folder_);
  const os::FileLock one_at_a_time(folder_);
  StoredScripts stored{key};
  std::string index;
  for (const auto& [property, script] : scripts) {
    stored.names.push_back(write(script));
    index += fmt::format("set_property(GLOBAL PROPERTY {} {})\n", property,
                         cmake_argument(path_of(stored.names.back())));
  }
  stored.names.push_back(write(index));

  // A ctest may still be reading the last ones. One that misses an earlier script fails.
  const StoredScripts last = read_cache<StoredScripts>(path_of("key")).value_or(StoredScripts());
  std::set<std::string> in_use(last.names.begin(), last.names.end());
  in_use.insert(stored.names.begin(), stored.names.end());
  for (const std::string& name : os::list_folder(folder_)) {
    if (!name.ends_with(".cmake") || in_use.contains(name)) continue;
    try {
      os::remove_file(path_of(name));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the folder is another user's
    }
  }
  write_cache(path_of("key"), stored);
  return path_of(stored.names.back());
}

}  // namespace assay::detail
