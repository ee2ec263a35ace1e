#include "counted_build.hpp"

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "own_sources.hpp"

namespace assay::detail {

Instrumentation coverage_instrumentation(const Project& project, bool counts_tests) {
  const std::string uncounted = fmt::format("^/usr/(include|lib)/{}{}", counts_tests ? "" : "|",
                                            counts_tests ? "" : test_file_ending);
  Instrumentation how{
      .name = "coverage",
      // Threads would lose counts, and gcov derives each line's from the others.
      .project_options = {"SHELL:--coverage -O0 -w -fno-lto",
                          "-fprofile-update=$<IF:$<CXX_COMPILER_ID:GNU>,prefer-atomic,atomic>",
                          "-fprofile-exclude-files=" + uncounted},
      .link_options = {"SHELL:--coverage -fno-lto"},
      .build_environment = {"GCOV_PREFIX=" + project.state_dir + "/builds/coverage" +
                            uncounted_folder}};
  if (os::is_linux && value_of(project.records, "for_windows").empty()) {
    // The two exported symbols join a plugin's counts to those that a crash writes.
    how.program_link_options = {"LINKER:--undefined=assay_write_coverage",
                                "LINKER:--export-dynamic-symbol=__gcov_master",
                                "LINKER:--export-dynamic-symbol=writeout_fn_list"};
    how.program_libraries = {"Assay::coverage_hooks"};
  }
  return how;
}

std::vector<CountedObject> counted_objects(const Project& instrumented) {
  const bool compiles_at_top = value_of(instrumented.records, "generator").starts_with("Ninja");
  std::vector<CountedObject> objects;
  CountedObject next;
  for (const auto& [key, value] : instrumented.records) {
    if (key == "instrumented_target") next.target = value;
    if (key == "instrumented_folder")
      next.folder = compiles_at_top ? instrumented.build_dir : value;
    if (key != "instrumented_object") continue;
    next.stem = os::real_path(value.substr(0, value.rfind('.')));
    objects.push_back(next);
  }
  return objects;
}

std::set<std::string> with_needed_targets(const Project& instrumented,
                                          std::vector<std::string> targets) {
  std::map<std::string, std::vector<std::string>> needs;
  std::string target;
  for (const auto& [key, value] : instrumented.records) {
    if (key == "instrumented_target") target = value;
    if (key == "instrumented_need") needs[target].push_back(value);
  }
  std::set<std::string> all;
  while (!targets.empty()) {
    target = std::move(targets.back());
    targets.pop_back();
    if (all.insert(target).second)
      targets.insert(targets.end(), needs[target].begin(), needs[target].end());
  }
  return all;
}

}  // namespace assay::detail
