#include "assay/harness/project.hpp"

#include <algorithm>
#include <cctype>

#include "../snapshots/sharing.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "build.hpp"
#include "ctest_custom.hpp"
#include "ctest_properties.hpp"
#include "discovery.hpp"
#include "excluded_targets.hpp"
#include "foreign.hpp"
#include "names.hpp"
#include "packed_tests.hpp"
#include "script_calls.hpp"
#include "suite_targets.hpp"

namespace assay::detail {
namespace {

std::string find_build_folder(const std::string& given) {
  const std::string here = os::current_folder();
  const bool in_subfolder = !os::exists(here + "/.assay") && os::exists(here + "/build");
  std::string folder = os::absolute_path(given.empty() && in_subfolder ? "build" : given, here);
  if (os::exists(folder + "/.assay")) return folder;
  if (os::exists(folder + "/CMakeCache.txt")) {
    throw error("the project in {} declares no tests with Assay", folder);
  }
  const char* advice = "-B takes the top one, which has CMakeCache.txt";
  if (!os::exists(folder)) advice = "it does not exist; run cmake first";
  if (os::exists(folder + "/CMakeLists.txt")) advice = "it is a source folder; give -B its build";
  throw error("{} is not a build folder: {}", folder, advice);
}

/// A file that CMake wrote is not whole.
class DamagedBuild : public Error {
 public:
  explicit DamagedBuild(const Error& cause) : Error(cause) {}
};

std::vector<Record> records_in(const std::string& file) {
  std::optional<std::vector<Record>> records = read_whole_records(file);
  if (!records) throw DamagedBuild(error("{} is missing or damaged; run cmake again", file));
  return std::move(*records);
}

ListedSuite suite_in(const std::string& file) {
  try {
    return {.suite = load_suite(file)};
  } catch (const Error&) {
    records_in(file);
    throw;
  }
}

bool may_build(const ProjectOptions& options) {
  return !options.no_build && os::get_variable("ASSAY_BUILD") != "0";
}

/// Calls `read`, and once more after CMake has mended what it found damaged.
template <class Read>
auto with_mending(const ProjectOptions& options, const Read& read) {
  try {
    return read();
  } catch (const DamagedBuild&) {
    if (!may_build(options) || options.is_build_step ||
        !configure_again(find_build_folder(options.build_dir)))
      throw;
  }
  return read();
}

std::string find_state_folder(const std::string& build_dir, const std::string& wanted) {
  std::string top = build_dir + "/.assay";
  if (!os::exists(top + "/configurations")) return top;
  const std::vector<std::string> known =
      values_of(records_in(top + "/configurations"), "configuration");
  const auto upper = [](char c) { return std::toupper(static_cast<unsigned char>(c)); };
  for (const std::string& name : known) {
    if (wanted.empty() || std::ranges::equal(name, wanted, {}, upper, upper))
      return fmt::format("{}/{}", top, name);
  }
  throw error("the build has no configuration '{}', only {}", wanted, join(known, ", "));
}

Project read_project(const std::string& state_dir) {
  Project project;
  project.records = records_in(state_dir + "/project");
  project.build_dir = value_of(project.records, "build_dir");
  project.source_dir = value_of(project.records, "top_source_dir");
  project.state_dir = value_of(project.records, "state_dir");
  project.configuration = value_of(project.records, "configuration");
  project.cmake = value_of(project.records, "cmake");
  project.ctest = value_of(project.records, "ctest");
  project.is_multi_config = is_on(value_of(project.records, "multi_config"));
  project.groups_tests = value_of(project.records, "grouping") == "executable";
  if (os::real_path(project.state_dir) != os::real_path(state_dir)) refuse_moved_build(project);
  return project;
}

std::vector<ListedSuite> load_all_suites(const Project& project) {
  const std::vector<std::string> files = values_of(project.records, "suite");
  std::vector<ListedSuite> suites;
  suites.reserve(files.size());
  for (const std::string& file : files) suites.push_back(suite_in(file));
  return suites;
}

/// The suites that `only` names, unless it is empty.
std::vector<ListedSuite> load_suites(const Project& project, const std::string& only) {
  if (only.empty()) return load_all_suites(project);
  // Each group of a ctest run comes here, and most files are named after their suite's id.
  const std::string id = only.ends_with("=1") ? only.substr(0, only.size() - 2) : only;
  const std::string ending = fmt::format("/{}.assay", id);
  for (const std::string& file : values_of(project.records, "suite")) {
    if (!file.ends_with(ending)) continue;
    ListedSuite listed = suite_in(file);
    if (declaration_name(listed.suite) == only) return {listed};
  }
  std::vector<ListedSuite> suites = load_all_suites(project);
  const auto is_other = [&](const ListedSuite& listed) { return !is_named(listed.suite, only); };
  if (std::ranges::all_of(suites, is_other))
    throw error("no tests are declared for the target {}", only);
  std::erase_if(suites, is_other);
  return suites;
}

bool runs_foreign_tests(const Project& project, const ProjectOptions& options) {
  return project.has_foreign_tests && (options.with_foreign_tests || options.for_ctest);
}

std::vector<std::string> targets_to_build(const Project& project, const ProjectOptions& options) {
  if (!options.only_suite.empty()) {
    if (!declares_suite(project, options.only_suite)) return {configuring_target};
    return targets_of(load_suites(project, options.only_suite));
  }
  if (runs_foreign_tests(project, options)) return {"assay-tests", "all"};
  return {"assay-tests"};
}

void build_declared(const Project& project, const ProjectOptions& options) {
  const std::string own = os::own_executable();
  const auto before = os::stamp_of(own);
  build_targets(project, targets_to_build(project, options));
  if (os::stamp_of(own) == before) return;
  // The build has replaced this very program, and the tests go with the new one.
  std::vector<std::string> again = os::own_command_line();
  again.at(0) = own;
  os::become(again);
}

void build_project(Project& project, const ProjectOptions& options) {
  if (!options.is_build_step) {
    const std::vector<std::string> built = targets_to_build(project, options);
    build_declared(project, options);
    // The build may have run CMake again, which may have found more to build.
    project = read_project(project.state_dir);
    look_for_foreign_tests(project);
    if (targets_to_build(project, options) != built) build_declared(project, options);
  }
  if (!runs_foreign_tests(project, options) || !options.only_suite.empty()) return;
  std::vector<std::string> excluded = excluded_targets_of_tests(project);
  // The target that runs this has waited only for the tests that CMake knew of.
  if (options.is_build_step && value_of(project.records, "has_foreign_tests").empty())
    excluded.emplace_back("all");
  if (!excluded.empty()) build_targets(project, excluded);
}

bool requires_a_fixture(const Project& project) {
  return std::ranges::any_of(project.suites, [](const ListedSuite& listed) {
    const auto has_one = [](const std::vector<Record>& properties) {
      return !value_of(properties, "FIXTURES_REQUIRED").empty();
    };
    return has_one(listed.suite.properties) ||
           std::ranges::any_of(listed.tests, has_one, &TestCase::properties);
  });
}

/// A fixture may be any test of the project, so all are built and listed.
Project open_with_fixtures(const ProjectOptions& options) {
  ProjectOptions wider = options;
  wider.only_suite.clear();
  wider.with_foreign_tests = true;
  wider.begins_steps = false;
  Project project = open_project(wider);
  while (!options.with_foreign_tests && is_foreign(project.suites.back().suite)) {
    project.unselected.insert(project.unselected.begin(), std::move(project.suites.back()));
    project.suites.pop_back();
  }
  return project;
}

}  // namespace

void add_options(std::vector<Option>& options, ProjectOptions& project) {
  options.insert(
      options.end(),
      {{"-B,--build-dir", "DIR", "The build folder (default: this one, or ./build)",
        &project.build_dir},
       {"-C,--config", "NAME", "The configuration of a multi-config build", &project.configuration},
       {"--no-build", "", project.no_build ? "" : "Do not build first; ASSAY_BUILD=0 does the same",
        &project.no_build},
       {"--as-target", "", "", &project.is_build_step}});
}

std::string declaration_name(const Suite& suite) {
  return suite.id.find('=') == std::string::npos ? suite.id + "=1" : suite.id;
}

bool is_named(const Suite& suite, const std::string& name) {
  return suite.target == name || declaration_name(suite) == name;
}

Project find_project(const ProjectOptions& options) {
  return with_mending(options, [&] {
    return read_project(
        find_state_folder(find_build_folder(options.build_dir), options.configuration));
  });
}

Project open_project(const ProjectOptions& options) {
  Project project = with_mending(options, [&] {
    Project found = find_project(options);
    if (!options.is_group) look_for_foreign_tests(found);
    if (may_build(options) && !found.is_pack()) build_project(found, options);
    found.suites = load_suites(found, options.only_suite);
    return found;
  });
  sweep_abandoned();
  if (!options.for_ctest) read_ctest_settings(project, options.is_group);
  if (options.begins_steps) run_step_before(project);
  const bool is_whole = project.suites.size() == values_of(project.records, "suite").size();
  discover_tests(project, options);
  if (is_whole && !project.is_pack()) publish_namesakes(project);
  if (!is_whole && are_shared_names_damaged(project)) {
    open_project({.build_dir = options.build_dir,
                  .configuration = options.configuration,
                  .no_build = true,
                  .allow_unbuilt = true});
  }
  // A pack may hold only some suites, whose tests keep the names that they had.
  give_final_names(project, is_whole && !project.is_pack());
  const bool lists_foreign = options.with_foreign_tests && options.only_suite.empty();
  if (project.has_scripts || (project.has_foreign_tests && lists_foreign))
    take_script_calls(project, is_whole);
  if (options.for_ctest) return project;
  if (project.is_pack()) take_packed_tests(project);
  if (project.has_foreign_tests && lists_foreign)
    add_foreign_suites(project, ask_for_foreign_tests(project));
  disable_ignored_tests(project);
  if (!lists_foreign && requires_a_fixture(project)) project = open_with_fixtures(options);
  project.is_between_steps = options.begins_steps;
  return project;
}

}  // namespace assay::detail
