// A folder of generated CMake scripts. Each is named after a hash of its text, so a damaged one is
// noticed, and two ctests that have different tests do not overwrite each other's.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace assay::detail {

class ScriptStore {
 public:
  explicit ScriptStore(std::string folder) : folder_(std::move(folder)) {}

  /// What `keep` last gave, if that was for `key` and every script is whole.
  std::optional<std::string> find(const std::string& key) const;
  /// Gives an index: a script that sets the global property of each name to that script's file.
  std::string keep(const std::string& key, const std::map<std::string, std::string>& scripts) const;

 private:
  std::string path_of(const std::string& name) const { return folder_ + "/" + name; }
  std::string write(const std::string& script) const;

  std::string folder_;
};

}  // namespace assay::detail
