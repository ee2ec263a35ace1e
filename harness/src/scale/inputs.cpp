#include "inputs.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "../change/contents.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/libraries.hpp"
#include "relocation.hpp"

namespace assay::detail {
namespace {

class InputFinder {
 public:
  explicit InputFinder(const Suite& suite)
      : suite_(suite), source_dir_(suite.value("top_source_dir")) {}

  SuiteInputs find() {
    if (!suite_.executable.empty()) programs_.insert(suite_.executable);
    for (const std::string& library : suite_.values("library")) programs_.insert(library);
    add_command(suite_.command);
    add_command(suite_.values("launcher"));
    add_command(suite_.values("program_launcher"));
    for (const NamedProgram& program : suite_.programs) add_command(program.command);
    for (const std::string& word : suite_.extra_args) add_word(word);
    for (const std::string& entry : suite_.environment) add_word(entry);
    for (const char* name : {"ENVIRONMENT_MODIFICATION", "REQUIRED_FILES"}) {
      for (const std::string& item : items_of(suite_.properties, name)) add_word(item);
    }

    std::set<std::string> declared(suite_.data.begin(), suite_.data.end());
    for (const std::string& file : suite_.values("transcript")) declared.insert(file);
    if (is_within(suite_.working_directory, source_dir_) &&
        !is_in_build(suite_.working_directory, source_dir_, suite_.build_dir)) {
      declared.insert(suite_.working_directory);
    }
    if (suite_.source == Suite::Source::gtest) {
      declared.insert({snapshot_folder(suite_), regression_folder(suite_)});
    }
    return {{programs_.begin(), programs_.end()},
            {declared.begin(), declared.end()},
            {mentioned_.begin(), mentioned_.end()}};
  }

 private:
  void add_command(const std::vector<std::string>& words) {
    if (words.empty()) return;
    const std::string& first = words.front();
    programs_.insert(
        os::file_name(first) == first
            ? os::find_on_path(first).value_or(os::absolute_path(first, suite_.binary_dir))
            : os::absolute_path(first, suite_.binary_dir));
    if (!os::is_absolute(first)) add_path(first);
    std::for_each(words.begin() + 1, words.end(), [&](const std::string& word) { add_word(word); });
  }

  /// Takes `path`, `--option=path`, `NAME=path:path`, and the absolute paths in a line of shell.
  void add_word(std::string_view word) {
    if (add_path(word)) return;
    for (const std::string_view part :
         split(word.substr(word.find('=') + 1), os::path_list_separator))
      add_path(part);
    std::string line(word);
    std::ranges::replace_if(line, separates_paths, ' ');
    for (const std::string_view part : split(line, ' ')) {
      if (os::is_absolute(part)) add_path(part);
    }
  }

  bool add_path(std::string_view word) {
    const bool is_absolute = os::is_absolute(word);
    if (word.empty() || (!is_absolute && suite_.working_directory.empty())) return false;
    const std::string path = os::absolute_path(std::string(word), suite_.working_directory);
    const bool exists = os::exists(path);
    const bool is_source = is_within(path, suite_.package_dir) &&
                           !is_in_build(path, source_dir_, suite_.build_dir) &&
                           !is_within(suite_.build_dir, path);
    if (os::is_regular_file(path) || (is_source && (is_absolute || exists)))
      mentioned_.insert(path);
    return exists;
  }

  const Suite& suite_;
  std::string source_dir_;
  std::set<std::string> programs_;
  std::set<std::string> mentioned_;
};

}  // namespace

std::vector<std::string> SuiteInputs::startable() const {
  std::vector<std::string> files = programs;
  std::ranges::copy_if(mentioned, std::back_inserter(files), [](const std::string& path) {
    std::string start(4, '\0');
    return os::is_regular_file(path) && std::ifstream(path).read(start.data(), 4) &&
           start == "\177ELF";
  });
  return files;
}

SuiteInputs inputs_of(const Suite& suite) { return InputFinder(suite).find(); }

std::set<std::string> LibraryFinder::of(const Suite& suite, const SuiteInputs& inputs) {
  const std::string search_path = library_path_of(suite);
  std::set<std::string> all;
  for (const std::string& program : inputs.startable()) {
    const std::string needs = os::library_needs_of(program);
    const auto [known, is_new] = known_.try_emplace(needs + search_path);
    if (is_new && !needs.empty()) known->second = os::libraries_loaded_by({program}, search_path);
    all.insert(known->second.begin(), known->second.end());
  }
  return all;
}

Suite suite_like(const TestCase& test, const Project& project) {
  Suite suite;
  suite.source = Suite::Source::command;
  suite.command = test.command;
  suite.environment = items_of(test.properties, "ENVIRONMENT");
  suite.properties = test.properties;
  suite.records = {{"top_source_dir", project.source_dir}};
  suite.package_dir = project.source_dir;
  suite.build_dir = project.build_dir;
  suite.working_directory = suite.binary_dir =
      os::absolute_path(value_of(test.properties, "WORKING_DIRECTORY"), project.build_dir);
  return suite;
}

bool is_within(const std::string& path, const std::string& folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_in_build(const std::string& path, const std::string& source_dir,
                 const std::string& build_dir) {
  const bool is_nearer_sources =
      source_dir.size() > build_dir.size() && is_within(path, source_dir);
  return is_within(path, build_dir) && !is_nearer_sources;
}

bool is_build_or_git_folder(const std::string& path) {
  return path.ends_with("/.git") || os::exists(path + "/CMakeCache.txt");
}

std::string library_path_of(const Suite& suite) {
  return suite.variable("LD_LIBRARY_PATH").value_or("");
}

std::string build_hash(const Project& project) {
  if (std::string packed = value_of(project.records, "build_hash"); !packed.empty()) return packed;
  std::map<std::string, std::set<std::string>> programs_by_library_path;
  for (const ListedSuite& listed : project.suites) {
    std::vector<std::string> programs = inputs_of(listed.suite).startable();
    for (const TestCase& test : listed.tests) {
      if (is_foreign(listed.suite) && !test.command.empty()) programs.push_back(test.command[0]);
    }
    for (const std::string& program : programs) {
      if (program != listed.suite.executable && !is_within(program, project.build_dir)) continue;
      programs_by_library_path[library_path_of(listed.suite)].insert(program);
    }
  }
  std::set<std::string> files;
  for (const auto& [library_path, programs] : programs_by_library_path) {
    files.insert(programs.begin(), programs.end());
    for (const std::string& library :
         os::libraries_loaded_by({programs.begin(), programs.end()}, library_path)) {
      if (is_within(library, project.build_dir)) files.insert(library);
    }
  }
  std::set<std::string> hashes;
  for (const std::string& file : files) {
    // By its bytes alone, since the way to a shard may change its mode.
    hashes.insert(std::to_string(hash_of_bytes(file).value_or(0)));
  }
  return hash_text(join({hashes.begin(), hashes.end()}, " "));
}

}  // namespace assay::detail
