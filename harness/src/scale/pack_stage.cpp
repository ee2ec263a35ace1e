// Filling the folder that pack.hpp describes.
#include <algorithm>
#include <array>
#include <set>

#include "../project/packed_tests.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/libraries.hpp"
#include "assay/system/platform.hpp"
#include "assay/system/process_tree.hpp"
#include "inputs.hpp"
#include "pack.hpp"
#include "relocation.hpp"
#include "snapshot_sources.hpp"

namespace assay::detail {
namespace {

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
update | review | prune)
  echo "assay: a pack has no sources. Save the output of 'run --json', and give that file" \
    "to 'assay update' or 'assay review' in the checkout" >&2
  exit 2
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

  void fill(const PackContents& contents) {
    for (const ListedSuite* listed : contents.suites) include_places_of(listed->suite);
    for (const ListedSuite* listed : contents.suites) add_suite(*listed);
    add_project(contents);
    for (const std::string& path : wanted_) copy(path, false);
    add_tool(harness_, "/bin/assay");
    add_script(launcher_script, "/assay");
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

  /// Gives the LD_LIBRARY_PATH setting that the suite needs in the pack.
  std::string add_inputs(const Suite& suite) {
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

    std::vector<std::string> search = add_libraries(inputs.startable(), library_path_of(suite));
    for (const std::string& entry : suite.environment) {
      constexpr std::string_view name = "LD_LIBRARY_PATH=";
      if (entry.starts_with(name))
        search.push_back(places_.apply(entry.substr(name.size()), pack_mark));
    }
    // The harness itself is the command of a transcript's or a benchmark's test.
    search.push_back(fmt::format("{}/bin", pack_mark));
    return "LD_LIBRARY_PATH=" + join(search, ":");
  }

  void add_suite(const ListedSuite& listed) {
    const Suite& suite = listed.suite;
    std::vector<Record> records = suite.records;
    std::ranges::move(records_of_scripted_tests(listed), std::back_inserter(records));
    records = relocated(std::move(records));
    records.push_back({"property:ENVIRONMENT", add_inputs(suite)});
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
    const auto [known, is_new] = searches_.try_emplace({programs, search_path});
    std::vector<std::string>& search = known->second;
    if (!is_new) return search;
    std::set<std::pair<bool, std::string>> folders;
    for (const std::string& library : os::libraries_loaded_by(programs, search_path)) {
      wanted_.insert(library);
      const bool is_systems = library.starts_with("/lib") || library.starts_with("/usr/lib");
      folders.emplace(is_systems, os::parent_path(places_.place_of(library)));
    }
    for (const auto& [is_systems, folder] : folders)
      search.push_back(std::string(pack_mark) + folder);
    return search;
  }

  void add_project(const PackContents& contents) {
    std::vector<Record> records = project_.records;
    std::erase_if(records, [](const Record& record) {
      constexpr std::array of_this_machine = {"suite",        "cmake",        "ctest",
                                              "make_program", "ctest_folder", "ctest_root",
                                              "PRE_TEST",     "POST_TEST",    "resource_spec_file"};
      return std::ranges::count(of_this_machine, record.key) > 0;
    });
    for (const ListedSuite* one : contents.suites) records.push_back({"suite", one->suite.file});
    records.push_back({"build_hash", build_hash(project_)});
    records = relocated(std::move(records));
    for (const TestCase* test : contents.foreign) add_foreign_test(*test, records);
    records.push_back({"original_source_dir", project_.source_dir});
    records_[places_.place_of(project_.state_dir + "/project")] = write_records(records);
    // Tests keep the names that they have among all of the project's, and their namesakes.
    wanted_.insert(project_.state_dir + "/shared-names");
    wanted_.insert(project_.state_dir + "/namesakes");
    if (project_.is_multi_config) {
      records_["/build/.assay/configurations"] =
          write_records({{"configuration", project_.configuration}, {"whole", "TRUE"}});
    }
  }

  void add_foreign_test(const TestCase& test, std::vector<Record>& records) {
    Suite suite = suite_like(test, project_);
    // The harness has a place of its own.
    std::erase(suite.command, harness_);
    TestCase moved = test;
    std::ranges::replace(moved.command, harness_, fmt::format("{}/bin/assay", pack_mark));
    std::ranges::move(relocated(records_of_foreign_test(moved)), std::back_inserter(records));
    records.push_back({"test_property:ENVIRONMENT", add_inputs(suite)});
  }

  /// With the libraries that it loads beside it.
  void add_tool(const std::string& tool, const std::string& place) const {
    const std::string folder = os::parent_path(folder_ + place);
    os::make_folders(folder);
    os::copy_tree(os::real_path(tool), folder_ + place);
    for (const std::string& library :
         os::libraries_loaded_by({tool}, os::get_variable("LD_LIBRARY_PATH").value_or(""))) {
      os::copy_tree(library, folder + "/" + os::file_name(library));
    }
  }

  void add_script(std::string_view text, const std::string& place) const {
    os::publish_file(folder_ + place, text);
    os::make_executable(folder_ + place);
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
        if (!is_build_or_git_folder(entry)) copy(entry, true);
      }
      return;
    }
    os::make_folders(os::parent_path(staged(path)));
    os::copy_tree(path, staged(path));
    copied_.insert(path);
  }

  bool is_copied(std::string path) const {
    for (; !os::is_root(path); path = os::parent_path(path)) {
      if (copied_.contains(path)) return true;
    }
    return false;
  }

  const Project& project_;
  std::string folder_;
  std::string harness_ = os::own_executable();
  Relocation places_;
  std::set<std::string> wanted_;
  std::set<std::string> sifted_;
  std::set<std::string> copied_;
  std::map<std::pair<std::vector<std::string>, std::string>, std::vector<std::string>> searches_;
  RecordFiles records_;
};

}  // namespace

void stage_pack(const Project& project, const PackContents& contents, const std::string& folder) {
  // A pack holds this binary beside the tests, and finds their libraries as Linux does.
  if (!os::is_linux) throw Error("packs and --hosts need Linux");
  if (std::ranges::any_of(project.suites, [](const auto& one) { return one.suite.is_cross_built; }))
    throw Error("the tests of a cross build cannot be packed, nor run with --hosts");
  PackStage(project, folder).fill(contents);
}

}  // namespace assay::detail
