#include "assay/supervisor/suite.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

std::int64_t bytes_in(std::string_view size) {
  if (size.empty()) return 0;
  const std::size_t unit = size.find_first_of("KMG");
  const double number = parse_real(size.substr(0, unit)).value_or(0);
  const std::size_t power =
      unit == std::string_view::npos ? 0 : std::string_view("_KMG").find(size[unit]);
  return static_cast<std::int64_t>(number * static_cast<double>(std::int64_t{1} << (10 * power)));
}

Suite::Source source_named(std::string_view name) {
  if (name == "command") return Suite::Source::command;
  if (name == "transcripts") return Suite::Source::transcripts;
  if (name == "benchmark") return Suite::Source::benchmark;
  return Suite::Source::gtest;
}

void set_time_limit(Suite& suite, std::string_view seconds) {
  const auto value = parse_real(seconds);
  if (!value || *value < 0) {
    throw error("the TIMEOUT of {} is '{}', not a number of seconds", suite.target, seconds);
  }
  suite.timeout = as_time_limit(std::chrono::duration<double>(*value));
}

/// The properties that Assay itself acts on become fields, however they were given.
void add_property(Suite& suite, const std::string& name, const std::string& value) {
  if (name == "TIMEOUT") {
    set_time_limit(suite, value);
  } else if (name == "LABELS") {
    append_items(suite.labels, value);
  } else if (name == "ENVIRONMENT") {
    append_items(suite.environment, value);
  } else if (name == "RESOURCE_LOCK") {
    append_items(suite.resource_locks, value);
  } else if (name == "WORKING_DIRECTORY") {
    suite.working_directory = os::absolute_path(value, suite.binary_dir);
  } else {
    suite.properties.push_back({name, value});
  }
}

/// "program" starts one, and each "program_word" after it is a word of its command.
void add_programs(Suite& suite, const std::vector<Record>& records) {
  for (const Record& record : records) {
    if (record.key == "program") suite.programs.push_back({record.value, {}});
    if (record.key == "program_word" && !suite.programs.empty()) {
      suite.programs.back().command.push_back(record.value);
    }
    if (record.key == "program_emulator" && !suite.programs.empty() && !os::is_windows)
      suite.programs.back().emulator.push_back(record.value);
  }
}

/// A build may have been copied to a machine of the kind that it was made for.
std::vector<std::string> behind(std::vector<std::string> emulator,
                                const std::vector<std::string>& words) {
  if (!emulator.empty() && !os::find_on_path(emulator.front())) emulator.clear();
  emulator.insert(emulator.end(), words.begin(), words.end());
  return emulator;
}

}  // namespace

std::vector<std::string> NamedProgram::whole_command() const { return behind(emulator, command); }

std::vector<std::string> Suite::command_with(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words = behind(emulator, {executable});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

bool Suite::is_for_other_system() const { return is_for_windows && !os::is_windows; }

void Suite::set_properties(const std::vector<Record>& later) {
  for (const auto& [name, text] : later) add_property(*this, name, text);
}

std::optional<std::string> Suite::variable(const char* name) const {
  return os::variable_with(modified_environment(environment, properties), name);
}

std::string Suite::locate(const std::string& source_file) const {
  if (source_file.empty()) return source_file;
  // Compilers run in the top build folder under Ninja, and in the target's under Make.
  for (const std::string* base : {&build_dir, &binary_dir}) {
    if (std::string path = os::absolute_path(source_file, *base); os::exists(path)) return path;
  }
  // A mapped prefix has replaced some of the path's start: find the longest end that exists.
  const std::string top = value("top_source_dir");
  for (std::string_view rest = source_file; !rest.empty();) {
    for (const std::string* base : {&top, &package_dir, &source_dir}) {
      std::string path = os::absolute_path(std::string(rest), *base);
      if (os::exists(path)) return path;
    }
    const std::size_t slash = rest.find_first_of("/\\");
    rest.remove_prefix(slash == std::string_view::npos ? rest.size() : slash + 1);
  }
  return source_file;
}

std::string Suite::outcome_file(std::string_view name) const {
  constexpr std::size_t longest = 100;
  std::string stem(name.substr(0, longest));
  for (char& c : stem) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '_' || c == '-' || c == '.';
    if (!plain) c = '_';
  }
  if (stem != name) stem += fmt::format("+{:016x}", stable_hash(name));
  return fmt::format("{}/outcomes/{}/{}.json", state_dir, id, stem);
}

Suite load_suite(const std::string& file) {
  Suite suite;
  suite.file = file;
  std::optional<std::vector<Record>> records = read_whole_records(file);
  if (!records) throw error("{} is missing or damaged; run cmake again", file);
  if (const std::string base = value_of(*records, "variant_of"); !base.empty()) {
    std::erase_if(*records,
                  [](const Record& one) { return one.key == "variant_of" || one.key == "whole"; });
    suite = load_suite(base);
    suite.file = file;
    suite.set_properties(*records);
    return suite;
  }
  suite.records = std::move(*records);
  const std::initializer_list<std::pair<std::string_view, std::string*>> texts = {
      {"id", &suite.id},
      {"target", &suite.target},
      {"module", &suite.module},
      {"kind", &suite.kind},
      {"executable", &suite.executable},
      {"package_dir", &suite.package_dir},
      {"source_dir", &suite.source_dir},
      {"binary_dir", &suite.binary_dir},
      {"build_dir", &suite.build_dir},
      {"state_dir", &suite.state_dir},
      {"snapshot_dir", &suite.snapshot_dir},
      {"regression_dir", &suite.regression_dir},
      {"working_directory", &suite.working_directory}};
  for (const auto& [key, text] : texts) *text = suite.value(key);

  suite.source = source_named(suite.value("source"));
  suite.command = suite.values("command");
  suite.labels = suite.values("label");
  suite.environment = suite.values("environment");
  suite.data = suite.values("data");
  suite.resource_locks = suite.values("resource_lock");
  suite.extra_args = suite.values("extra_arg");
  suite.has_default_timeout = suite.value("no_default_timeout").empty();
  suite.fresh_start = !suite.value("fresh_start").empty();
  suite.is_cross_built = !suite.value("cross_built").empty();
  suite.is_for_windows = !suite.value("for_windows").empty();
  if (!os::is_windows) suite.emulator = suite.values("emulator");
  suite.memory_limit_bytes = bytes_in(suite.value("memory_limit"));
  suite.cases = static_cast<std::int64_t>(parse_unsigned(suite.value("cases")).value_or(0));

  constexpr std::string_view property_prefix = "property:";
  for (const Record& record : suite.records) {
    if (record.key.starts_with(property_prefix)) {
      add_property(suite, record.key.substr(property_prefix.size()), record.value);
    }
  }
  if (const std::string seconds = suite.value("timeout"); !seconds.empty()) {
    set_time_limit(suite, seconds);
  }
  add_programs(suite, suite.records);
  return suite;
}

}  // namespace assay::detail
