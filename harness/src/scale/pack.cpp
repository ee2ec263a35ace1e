#include "pack.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../run/round.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "inputs.hpp"
#include "libraries.hpp"
#include "relocation.hpp"
#include "snapshot_sources.hpp"

namespace assay::detail {
namespace {

/// The text of each file of records, by its path in the pack.
using RecordFiles = std::map<std::string, std::string>;

constexpr std::string_view launcher_script = R"sh(#!/bin/sh
# Starts the harness of this pack, wherever the pack is.
pack=$(dirname "$(readlink -f "$0")")
export ASSAY_BUILD=0
export LD_LIBRARY_PATH="$pack/bin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
case $1 in
run | list | report)
  command=$1
  shift
  "$pack/bin/assay" settle "$pack" || exit
  exec "$pack/bin/assay" "$command" -B "$pack/build" "$@"
  ;;
esac
exec "$pack/bin/assay" "$@"
)sh";

class PackStage {
 public:
  PackStage(const Project& project, std::string folder)
      : project_(project),
        folder_(std::move(folder)),
        places_(project.source_dir, project.build_dir) {}

  void fill(const std::vector<const ListedSuite*>& suites) {
    for (const ListedSuite* listed : suites) include_places_of(listed->suite);
    for (const ListedSuite* listed : suites) add_suite(listed->suite);
    add_project(suites);
    for (const std::string& path : wanted_) copy(path, false);
    add_harness();
    os::publish_file(folder_ + "/records", to_binary(records_));
  }

 private:
  std::string staged(const std::string& path) const { return folder_ + places_.place_of(path); }

  void include_places_of(const Suite& suite) {
    if (!suite.executable.empty()) places_.include(os::parent_path(suite.executable));
    for (const std::string& folder : {suite.package_dir, suite.source_dir, suite.binary_dir,
                                      suite.snapshot_dir, suite.regression_dir}) {
      places_.include(folder);
    }
    for (const std::string& path : suite.data) places_.include(path);
    for (const std::string& path : suite.values("transcript")) places_.include(path);
  }

  void add_suite(const Suite& suite) {
    SuiteInputs inputs = inputs_of(suite);
    // What stays behind, such as an interpreter, belongs to the machine.
    for (auto* paths : {&inputs.programs, &inputs.declared, &inputs.mentioned}) {
      std::erase_if(*paths, [&](const std::string& path) { return !places_.moves(path); });
      wanted_.insert(paths->begin(), paths->end());
    }
    for (const std::string& folder :
         {suite.package_dir, suite.binary_dir, suite.working_directory}) {
      if (places_.moves(folder)) os::make_folders(staged(folder));
    }
    sifted_.insert(suite.working_directory);

    std::vector<Record> records = relocated(suite.records);
    std::vector<std::string> search = add_libraries(inputs.programs, library_path_of(suite));
    for (const std::string& entry : suite.environment) {
      constexpr std::string_view name = "LD_LIBRARY_PATH=";
      if (entry.starts_with(name))
        search.push_back(places_.apply(entry.substr(name.size()), pack_mark));
    }
    // The harness itself is the command of a transcript's or a benchmark's test.
    search.push_back(fmt::format("{}/bin", pack_mark));
    records.push_back({"property:ENVIRONMENT", "LD_LIBRARY_PATH=" + join(search, ":")});
    records.push_back({"original_package_dir", suite.package_dir});
    for (const SnapshotSource& source : snapshot_sources_of(suite)) {
      records.push_back({"snapshot_source",
                         source.hash + " " + package_relative(source.path, suite.package_dir)});
      // A relative __FILE__ is resolved by looking for the file.
      if (!source.is_spelled_in_full) os::publish_file(staged(source.path), "");
    }
    records_[places_.place_of(suite.file)] = write_records(records);
  }

  /// Gives their folders in the pack. The system's own come last, as they do for the loader: a
  /// program may have a newer copy of a system library on its run path.
  std::vector<std::string> add_libraries(const std::vector<std::string>& programs,
                                         const std::string& search_path) {
    std::set<std::pair<bool, std::string>> folders;
    for (const std::string& library : libraries_loaded_by(programs, search_path)) {
      wanted_.insert(library);
      const bool is_systems = library.starts_with("/lib") || library.starts_with("/usr/lib");
      folders.emplace(is_systems, os::parent_path(places_.place_of(library)));
    }
    std::vector<std::string> search;
    search.reserve(folders.size());
    for (const auto& [is_systems, folder] : folders)
      search.push_back(std::string(pack_mark) + folder);
    return search;
  }

  void add_project(const std::vector<const ListedSuite*>& suites) {
    std::vector<Record> records = project_.records;
    std::erase_if(records, [](const Record& record) {
      constexpr std::array of_this_machine = {"suite", "has_foreign_tests", "cmake", "ctest",
                                              "make_program"};
      return std::ranges::count(of_this_machine, record.key) > 0;
    });
    for (const ListedSuite* listed : suites) records.push_back({"suite", listed->suite.file});
    records.push_back({"build_hash", build_hash(project_)});
    records = relocated(std::move(records));
    records.push_back({"original_source_dir", project_.source_dir});
    records_[places_.place_of(project_.state_dir + "/project")] = write_records(records);
    // Tests keep the names that they have among all of the project's.
    wanted_.insert(project_.state_dir + "/shared-names");
    if (project_.is_multi_config) {
      records_["/build/.assay/configurations"] =
          write_records({{"configuration", project_.configuration}});
    }
  }

  void add_harness() {
    const std::string harness = os::own_executable();
    os::make_folders(folder_ + "/bin");
    os::copy_tree(harness, folder_ + "/bin/assay");
    for (const std::string& library :
         libraries_loaded_by({harness}, os::get_variable("LD_LIBRARY_PATH").value_or(""))) {
      os::copy_tree(library, folder_ + "/bin/" + os::file_name(library));
    }
    os::publish_file(folder_ + "/assay", launcher_script);
    os::make_executable(folder_ + "/assay");
  }

  std::vector<Record> relocated(std::vector<Record> records) const {
    for (Record& record : records) record.value = places_.apply(record.value, pack_mark);
    return records;
  }

  /// `sifting` leaves out version control and builds, in a folder that is not data alone.
  void copy(const std::string& path, bool sifting) {
    if (!os::exists(path) || is_copied(path)) return;
    sifting = sifting || sifted_.contains(path) || is_within(project_.build_dir, path);
    if (sifting && os::is_folder(path) && !os::is_symlink(path)) {
      os::make_folders(staged(path));
      for (const std::string& name : os::list_folder(path)) {
        const std::string entry = fmt::format("{}/{}", path, name);
        if (!is_workshop(entry)) copy(entry, true);
      }
      return;
    }
    os::make_folders(os::parent_path(staged(path)));
    os::copy_tree(path, staged(path));
    copied_.insert(path);
  }

  bool is_copied(std::string path) const {
    for (; path != "/"; path = os::parent_path(path)) {
      if (copied_.contains(path)) return true;
    }
    return false;
  }

  const Project& project_;
  std::string folder_;
  Relocation places_;
  std::set<std::string> wanted_;
  std::set<std::string> sifted_;
  std::set<std::string> copied_;
  RecordFiles records_;
};

}  // namespace

bool can_be_packed(const ListedSuite& suite) {
  return !is_foreign(suite.suite) && !needs_ctest(suite.suite);
}

std::vector<const ListedSuite*> suites_of(const std::vector<SelectedTest>& tests) {
  std::vector<const ListedSuite*> suites;
  for (const SelectedTest& test : tests) {
    if (suites.empty() || suites.back() != test.suite) suites.push_back(test.suite);
  }
  return suites;
}

void stage_pack(const Project& project, const std::vector<const ListedSuite*>& suites,
                const std::string& folder) {
  PackStage(project, folder).fill(suites);
}

ArchiveName parse_archive_name(const std::string& file) {
  const std::string name = os::file_name(file);
  const std::array<std::pair<std::string_view, const char*>, 5> compressions = {
      {{".tar", ""}, {".tar.gz", "z"}, {".tgz", "z"}, {".tar.xz", "J"}, {".tar.zst", "--zstd"}}};
  for (const auto& [ending, flag] : compressions) {
    const std::string stem = name.substr(0, name.size() - std::min(name.size(), ending.size()));
    if (name.ends_with(ending) && stem.find_first_not_of('.') != std::string::npos)
      return {stem, flag};
  }
  throw error("{} is no name for a pack; end it in .tar.gz, .tgz, .tar.xz, .tar.zst or .tar", file);
}

void archive_pack(const Project& project, const std::string& folder, const std::string& file) {
  const std::string compression = parse_archive_name(file).compression;
  const bool is_option = compression.starts_with('-');
  std::vector<std::string> words = {project.cmake, "-E", "tar",
                                    is_option ? "cf" : "cf" + compression, file};
  if (is_option) words.push_back(compression);
  words.insert(words.end(), {"--", os::file_name(folder)});
  // In an ASCII locale the archiver refuses other names.
  const os::Captured tar = os::run_capturing(
      {.arguments = words, .environment = {"LC_ALL=C.UTF-8"}, .folder = os::parent_path(folder)});
  if (!tar.status.succeeded()) throw error("cannot write the pack: {}", trim(tar.output));
}

void settle_pack(const std::string& folder) {
  if (folder.find_first_of(":;") != std::string::npos) {
    throw error(
        "the pack is in {}, but libraries cannot be found in a path with \":\" or \";\"; move it",
        folder);
  }
  const std::string records = os::read_file(folder + "/records");
  for (const auto& [place, text] : from_binary<RecordFiles>(records)) {
    const std::string settled = replace_all(text, pack_mark, folder);
    if (os::read_file_if_present(folder + place) != settled)
      os::publish_file(folder + place, settled);
  }
}

void restore_source_paths(RunReport& report, const Project& project) {
  const std::string original = value_of(project.records, "original_source_dir");
  if (original.empty()) return;
  const auto restore = [&](std::string& path) {
    if (is_within(path, project.source_dir)) path.replace(0, project.source_dir.size(), original);
  };
  const std::string harness = shell_command(rerun_command(project));
  const std::string script = shell_command({os::parent_path(project.build_dir) + "/assay", "run"});
  for (Outcome& test : report.tests) {
    for_each_within(test, [&](Outcome& outcome) {
      restore(outcome.file);
      for (Failure& failure : outcome.failures) restore(failure.file);
      outcome.rerun = replace_all(outcome.rerun, harness, script);
    });
  }
}

}  // namespace assay::detail
