#include "instrumented_build.hpp"

#include <algorithm>
#include <set>

#include "../project/build.hpp"
#include "../project/cmake_text.hpp"
#include "../project/ctest_properties.hpp"
#include "../project/excluded_targets.hpp"
#include "../project/suite_targets.hpp"
#include "../run/fixtures.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "borrowed_cache.hpp"

namespace assay::detail {
namespace {

/// Changes this process's variables while it lives.
class ChangedVariables {
 public:
  explicit ChangedVariables(const os::EnvironmentChanges& changes) {
    for (const std::string& change : changes) {
      const std::string name = change.substr(0, change.find('='));
      const auto value = os::get_variable(name.c_str());
      undoing_.push_back(value ? fmt::format("{}={}", name, *value) : name);
    }
    os::change_environment(changes);
  }
  ~ChangedVariables() { os::change_environment(undoing_); }
  ChangedVariables(const ChangedVariables&) = delete;
  ChangedVariables& operator=(const ChangedVariables&) = delete;

 private:
  os::EnvironmentChanges undoing_;
};

std::string cache_script_for(const Project& project, const Instrumentation& how) {
  std::vector<CacheEntry> entries = borrowed_cache(project.build_dir);
  const auto add = [&](std::string_view part, const std::vector<std::string>& items) {
    entries.push_back({fmt::format("_ASSAY_INSTRUMENT{}", part), "INTERNAL", cmake_list(items)});
  };
  add("ED", {how.name});
  add("_PROJECT", how.project_options);
  add("_FRAMEWORK", how.framework_options);
  add("_LINK", how.link_options);
  add("_SHARED_LINK", how.shared_link_options);
  add("_PROGRAM_LINK", how.program_link_options);
  add("_PROGRAM_LIBRARIES", how.program_libraries);
  add("_TEST_LINK", how.test_link_options);
  add("_TEST_LIBRARIES", how.test_libraries);
  // Make cannot build a target that it has yet to hear of, so a new suite must change this script.
  add("_SUITES", values_of(project.records, "suite"));
  std::string script;
  for (const CacheEntry& entry : entries) {
    script += fmt::format("set({} {} CACHE {} \"\" FORCE)\n", cmake_argument(entry.name),
                          cmake_argument(entry.value), entry.type);
  }
  return script;
}

void configure_instrumented(const Project& project, const Instrumentation& how,
                            const std::string& folder) {
  os::make_folders(folder);
  const os::FileLock one_at_a_time(folder);
  const std::string script = cache_script_for(project, how);
  // It gets this name only once CMake has succeeded with it.
  const std::string done = folder + "/assay-cache.cmake";
  const std::string cache = folder + "/CMakeCache.txt";
  if (os::read_file_if_present(done) == script && os::exists(cache) &&
      os::exists(folder + "/.assay"))
    return;

  os::write_all(
      os::standard_errors,
      fmt::format("assay: configuring the build for `assay {}` in {}\n", how.name, folder));
  // Entries that the user has dropped must go too, and the compiler may be another.
  os::remove_file(done);
  os::remove_file(cache);
  const std::string pending = folder + "/assay-new-cache.cmake";
  os::publish_file(pending, script);
  os::Spawn cmake{.arguments = {project.cmake, "-S", project.source_dir, "-B", folder, "-C",
                                pending, "-G", value_of(project.records, "generator")}};
  for (const auto& [flag, name] :
       {std::pair{"-A", "CMAKE_GENERATOR_PLATFORM"}, {"-T", "CMAKE_GENERATOR_TOOLSET"}}) {
    const std::string value = cache_entry(project.build_dir, name);
    if (!value.empty()) cmake.arguments.insert(cmake.arguments.end(), {flag, value});
  }
  const os::Captured result = os::run_capturing(cmake);
  if (!result.status.succeeded()) {
    os::write_all(os::standard_errors, result.output);
    throw BuildFailed(
        error("CMake could not configure the build for `assay {}`, so no test was run", how.name));
  }
  os::publish_file(done, script);
  os::remove_file(pending);
}

std::vector<std::string> targets_for(const Project& instrumented, bool needs_all,
                                     const std::vector<SelectedTest>& chosen) {
  if (needs_all) {
    std::vector<std::string> targets = excluded_targets_of_tests(instrumented);
    targets.insert(targets.end(), {"assay-tests", "all"});
    return targets;
  }
  std::set<const ListedSuite*> seen;
  std::vector<ListedSuite> suites;
  for (const SelectedTest& test : chosen) {
    if (seen.insert(test.suite).second) suites.push_back({.suite = test.suite->suite});
  }
  return targets_of(suites);
}

SelectedTest counterpart_in(Project& project, const SelectedTest& test,
                            const std::string& command) {
  for (ListedSuite& listed : project.suites) {
    if (listed.suite.id != test.suite->suite.id) continue;
    const auto found = std::ranges::find(listed.tests, test.test->own_name, &TestCase::own_name);
    if (found == listed.tests.end()) continue;
    // A name depends on the tests of the other executables.
    found->name = test.test->name;
    return {&listed, &*found};
  }
  throw BuildFailed(
      error("the build for `assay {}` has no test {}. Bring your own build up to date", command,
            test.test->name));
}

}  // namespace

std::string for_compiler(std::string_view id, std::string_view options) {
  return fmt::format("$<$<CXX_COMPILER_ID:{}>:SHELL:{}>", id,
                     replace_all(options, ",", "$<COMMA>"));
}

InstrumentedBuild open_instrumented(const Project& project, const Instrumentation& how,
                                    const std::vector<SelectedTest>& chosen) {
  if (project.is_pack())
    throw error("`assay {}` compiles the tests anew, so it cannot run a pack", how.name);
  const std::string folder = fmt::format("{}/builds/{}", project.state_dir, how.name);
  const ChangedVariables variables(how.build_environment);
  configure_instrumented(project, how, folder);
  const bool has_foreign = std::ranges::any_of(
      chosen, [](const SelectedTest& test) { return is_foreign(test.suite->suite); });
  const ProjectOptions options{.build_dir = folder,
                               .configuration = project.configuration,
                               .no_build = true,
                               .with_foreign_tests = has_foreign,
                               .allow_unbuilt = true};
  const Project unbuilt = find_project(options);
  // A fixture may be any test of the project, and a plain add_test may start any program.
  build_targets(
      unbuilt, targets_for(unbuilt, has_foreign || !fixtures_for(project, chosen).empty(), chosen));

  InstrumentedBuild build{std::make_unique<Project>(open_project(options))};
  build.project->preset = project.preset;
  for (const SelectedTest& test : chosen)
    build.tests.push_back(counterpart_in(*build.project, test, how.name));
  // Only the whole project tells which tests would share files.
  const std::string namesakes = build.project->state_dir + "/namesakes";
  if (const auto text = os::read_file_if_present(project.state_dir + "/namesakes"))
    os::publish_file(namesakes, *text);
  return build;
}

}  // namespace assay::detail
