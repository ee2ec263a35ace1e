#include "preset_files.hpp"

#include <nlohmann/json.hpp>

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

using Json = nlohmann::json;

Json member_at(const Json& object, const char* path) {
  const Json::json_pointer pointer(path);
  return object.contains(pointer) ? object[pointer] : Json();
}

/// What is set already stays, also a null.
void fill_in_from(Json& preset, const Json& parent) {
  for (const auto& [key, value] : parent.items()) {
    if (!preset.contains(key)) {
      preset[key] = value;
    } else if (preset[key].is_object() && value.is_object()) {
      fill_in_from(preset[key], value);
    }
  }
}

class PresetMacros {
 public:
  PresetMacros(std::string source_dir, Json preset)
      : source_dir_(std::move(source_dir)), preset_(std::move(preset)) {}

  std::string text_at(const char* path) const {
    const Json value = member_at(preset_, path);
    return value.is_string() ? expand(value.get<std::string>()) : "";
  }

  os::EnvironmentChanges environment() const {
    os::EnvironmentChanges changes;
    const Json variables = member_at(preset_, "/environment");
    for (const auto& [name, value] : variables.items()) {
      if (value.is_string()) changes.push_back(name + "=" + expand(value.get<std::string>()));
    }
    return changes;
  }

  std::string expand(std::string_view text, int depth = 0) const {
    constexpr int deepest = 64;
    if (depth > deepest) throw error("the presets in {} have a cycle of variables", source_dir_);
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t open = text[at] == '$' ? text.find('{', at) : std::string_view::npos;
      const std::size_t close = text.find('}', open);
      const std::string_view space = text.substr(at + 1, open - at - 1);
      if (close == std::string_view::npos ||
          !(space.empty() || space == "env" || space == "penv")) {
        result += text[at++];
        continue;
      }
      const std::string name(text.substr(open + 1, close - open - 1));
      result += space.empty() ? builtin(name) : variable(name, space == "env", depth);
      at = close + 1;
    }
    return result;
  }

 private:
  std::string variable(const std::string& name, bool may_be_own, int depth) const {
    Json own = member_at(preset_, "/environment");
    if (may_be_own && own[name].is_string()) return expand(own[name].get<std::string>(), depth + 1);
    return os::get_variable(name.c_str()).value_or("");
  }

  std::string builtin(const std::string& name) const {
    if (name == "sourceDir") return source_dir_;
    if (name == "sourceParentDir") return os::parent_path(source_dir_);
    if (name == "sourceDirName") return os::file_name(source_dir_);
    if (name == "presetName") return preset_.value("name", "");
    if (name == "generator" || name == "fileDir") return preset_.value(name, "");
    if (name == "hostSystemName")
      return os::is_windows ? "Windows" : os::is_linux ? "Linux" : "Darwin";
    if (name == "dollar") return "$";
    if (name == "pathListSep") return {os::path_list_separator};
    throw error("the presets in {} use ${{{}}}, which Assay does not know", source_dir_, name);
  }

  std::string source_dir_;
  Json preset_;
};

class PresetFiles {
 public:
  explicit PresetFiles(std::string source_dir) : source_dir_(std::move(source_dir)) {
    read(source_dir_ + "/CMakeUserPresets.json");
    read(source_dir_ + "/CMakePresets.json");
  }

  const Json& all(const char* kind) { return presets_[kind]; }

  Json resolved(const char* kind, const std::string& name, std::set<std::string> descendants = {}) {
    if (!presets_[kind].contains(name) || !descendants.insert(name).second)
      throw error("the preset '{}' in {} is missing, or inherits from itself", name, source_dir_);
    Json preset = presets_[kind][name];
    // A single name is iterated as a list of one.
    for (const Json& parent : preset.value("inherits", Json::array()))
      fill_in_from(preset, resolved(kind, parent.get<std::string>(), descendants));
    return preset;
  }

  ConfigurePreset configure_preset(const std::string& name) {
    const Json preset = resolved("configurePresets", name);
    const PresetMacros macros(source_dir_, preset);
    ConfigurePreset result{name, macros.text_at("/binaryDir"), {}, {}, macros.environment()};
    if (!result.build_dir.empty())
      result.build_dir = os::absolute_path(result.build_dir, source_dir_);
    const Json variables = member_at(preset, "/cacheVariables");
    result.settings = preset.dump();
    for (const auto& [variable, value] : variables.items()) {
      result.cache_variables.insert(variable);
      result.settings += macros.expand(value.dump());
    }
    return result;
  }

 private:
  void read(const std::string& file) {
    const auto text = files_.insert(file).second ? os::read_file_if_present(file) : std::nullopt;
    if (!text) return;
    const Json document = Json::parse(without_byte_order_mark(*text), nullptr, true, true);
    const std::string folder = os::parent_path(file);
    for (const char* kind : {"configurePresets", "testPresets"}) {
      for (Json preset : document.value(kind, Json::array())) {
        preset["fileDir"] = folder;
        presets_[kind][preset.at("name").get<std::string>()] = preset;
      }
    }
    const PresetMacros macros(source_dir_, Json::object({{"fileDir", folder}}));
    for (const Json& other : document.value("include", Json::array()))
      read(os::absolute_path(macros.expand(other.get<std::string>()), folder));
  }

  std::string source_dir_;
  std::set<std::string> files_;
  Json presets_;
};

Preset test_settings(const Json& preset, const PresetMacros& macros) {
  const auto either = [&](const char* path) {
    const std::string any = macros.text_at("/filter/exclude/fixtures/any");
    const std::string own = macros.text_at(path);
    return any.empty() || own.empty() ? any + own : fmt::format("(?:{})|(?:{})", any, own);
  };
  const auto number = [&](const char* path) {
    const Json value = member_at(preset, path);
    return value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
  };
  return {.include_name = macros.text_at("/filter/include/name"),
          .include_label = macros.text_at("/filter/include/label"),
          .exclude_name = macros.text_at("/filter/exclude/name"),
          .exclude_label = macros.text_at("/filter/exclude/label"),
          .selects_by_index = !member_at(preset, "/filter/include/index").is_null(),
          .no_set_ups = either("/filter/exclude/fixtures/setup"),
          .no_clean_ups = either("/filter/exclude/fixtures/cleanup"),
          .jobs = number("/execution/jobs"),
          .timeout_seconds = number("/execution/timeout"),
          .stops_on_failure = member_at(preset, "/execution/stopOnFailure") == true,
          .resource_spec_file = macros.text_at("/execution/resourceSpecFile")};
}

}  // namespace

bool has_presets(const std::string& folder) {
  return os::exists(folder + "/CMakePresets.json") || os::exists(folder + "/CMakeUserPresets.json");
}

ResolvedPreset resolve_preset(const std::string& source_dir, const std::string& name,
                              bool is_test_preset) try {
  PresetFiles files(source_dir);
  if (!is_test_preset) {
    const ConfigurePreset configure = files.configure_preset(name);
    return {.configure = configure, .environment = configure.environment};
  }
  Json preset = files.resolved("testPresets", name);
  const auto configured_by = preset.at("configurePreset").get<std::string>();
  const Json configure = files.resolved("configurePresets", configured_by);
  preset["generator"] = configure.value("generator", "");
  if (preset.value("inheritConfigureEnvironment", true))
    fill_in_from(preset["environment"], member_at(configure, "/environment"));
  const PresetMacros macros(source_dir, preset);
  return {files.configure_preset(configured_by), macros.text_at("/configuration"),
          macros.environment(), test_settings(preset, macros)};
} catch (const Json::exception& problem) {
  throw error("cannot read the presets in {}: {}", source_dir, problem.what());
}

std::set<std::string> preset_build_folders(const std::string& source_dir) {
  std::set<std::string> folders;
  try {
    PresetFiles files(source_dir);
    for (const auto& preset : files.all("configurePresets").items())
      folders.insert(files.configure_preset(preset.key()).build_dir);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only --preset needs them
  }
  folders.erase("");
  return folders;
}

}  // namespace assay::detail
