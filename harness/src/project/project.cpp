#include "assay/harness/project.hpp"

#include <algorithm>
#include <cctype>

#include "../change/contents.hpp"
#include "../snapshots/sharing.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "build.hpp"
#include "build_folder.hpp"
#include "ctest_custom.hpp"
#include "ctest_properties.hpp"
#include "discovery.hpp"
#include "excluded_targets.hpp"
#include "foreign.hpp"
#include "names.hpp"
#include "packed_tests.hpp"
#include "preset.hpp"
#include "script_calls.hpp"
#include "suite_targets.hpp"

namespace assay::detail {
namespace {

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

const ResolvedPreset& preset_of(const ProjectOptions& options) {
  static const ResolvedPreset none;
  return options.preset.empty() ? none : enter_preset(options, may_build(options));
}

std::string build_folder_of(const ProjectOptions& options) {
  return find_build_folder(options.preset.empty() ? options.build_dir
                                                  : preset_of(options).configure.build_dir);
}

/// Calls `read`, and once more after CMake has mended what it found damaged.
template <class Read>
auto with_mending(const ProjectOptions& options, const Read& read) {
  try {
    return read();
  } catch (const DamagedBuild&) {
    if (!may_build(options) || options.is_build_step || !configure_again(build_folder_of(options)))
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

Project read_project(const std::string& state_dir, const Preset& preset) {
  Project project;
  project.preset = preset;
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
  Contents::keep_in(project.state_dir + "/contents");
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

void build_declared(const Project& project, const std::vector<std::string>& targets) {
  const std::string own = os::own_executable();
  const auto before = os::stamp_of(own);
  build_targets(project, targets);
  if (os::stamp_of(own) == before) return;
  // The build has replaced this very program, and the tests go with the new one.
  std::vector<std::string> again = os::own_command_line();
  again.at(0) = own;
  os::become(again);
}

/// The build may have run CMake again, which may have found more to build.
void read_again(Project& project) {
  project = read_project(project.state_dir, project.preset);
  look_for_foreign_tests(project);
}

/// Gives the project just the suites that `options.narrow` asks for, and builds them. False when
/// it asks for all.
bool take_narrowed_suites(Project& project, const ProjectOptions& options) {
  if (!options.narrow || project.is_pack() || !options.only_suite.empty()) return false;
  const bool builds = may_build(options) && !options.is_build_step;
  if (builds) {
    build_declared(project, {configuring_target});
    read_again(project);
  }
  std::optional<std::vector<ListedSuite>> suites =
      options.narrow(project, load_all_suites(project));
  if (!suites) return false;
  if (builds && !suites->empty()) build_declared(project, targets_of(*suites));
  project.suites = std::move(*suites);
  return true;
}

void build_project(Project& project, const ProjectOptions& options) {
  if (!options.is_build_step) {
    const std::vector<std::string> built = targets_to_build(project, options);
    build_declared(project, built);
    read_again(project);
    if (const auto now = targets_to_build(project, options); now != built)
      build_declared(project, now);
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
  wider.narrow = {};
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
      {{"-B,--build-dir", "DIR", "The build folder (default: found from this folder)",
        &project.build_dir},
       {"-C,--config", "NAME", "The configuration of a multi-config build", &project.configuration},
       {"--preset", "NAME", "A test or configure preset; configures it if need be",
        &project.preset},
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
    const ResolvedPreset& preset = preset_of(options);
    const std::string& configuration =
        options.configuration.empty() ? preset.configuration : options.configuration;
    return read_project(find_state_folder(build_folder_of(options), configuration), preset.tests);
  });
}

Project open_project(const ProjectOptions& options) {
  bool is_narrowed = false;
  Project project = with_mending(options, [&] {
    Project found = find_project(options);
    if (!options.is_group) look_for_foreign_tests(found);
    is_narrowed = take_narrowed_suites(found, options);
    if (is_narrowed) return found;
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
    open_project({.build_dir = project.build_dir,
                  .configuration = project.configuration,
                  .no_build = true,
                  .allow_unbuilt = true});
  }
  // A pack may hold only some suites, whose tests keep the names that they had.
  give_final_names(project, is_whole && !project.is_pack());
  const bool lists_foreign =
      options.with_foreign_tests && options.only_suite.empty() && !is_narrowed;
  if (project.has_scripts || (project.has_foreign_tests && lists_foreign))
    take_script_calls(project, is_whole);
  Contents::of_this_thread().save();
  if (options.for_ctest) return project;
  if (project.is_pack()) take_packed_tests(project);
  if (project.has_foreign_tests && lists_foreign)
    add_foreign_suites(project, ask_for_foreign_tests(project));
  Contents::of_this_thread().save();
  disable_ignored_tests(project);
  if (!lists_foreign && requires_a_fixture(project)) project = open_with_fixtures(options);
  project.is_between_steps = options.begins_steps;
  return project;
}

}  // namespace assay::detail
