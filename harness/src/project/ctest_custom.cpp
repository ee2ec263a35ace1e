#include "ctest_custom.hpp"

#include <set>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "cmake_text.hpp"
#include "ctest_lists.hpp"

namespace assay::detail {
namespace {

std::vector<Record> ask_for_ignored_tests(const Project& project) {
  const std::string custom = include_ctest_custom(project);
  if (custom.empty()) return {};
  const std::string script = project.state_dir + "/ignored-tests.cmake";
  os::publish_file(script, custom +
                               "foreach(name IN LISTS CTEST_CUSTOM_TESTS_IGNORE)\n"
                               "  message(\"\x1eignored_test\x1f${name}\x1e\")\n"
                               "endforeach()\n");
  const os::Captured answer =
      os::run_capturing({.arguments = {project.cmake, "-P", script}, .folder = project.build_dir});
  if (!answer.status.succeeded())
    throw error("cannot read the CTestCustom file in {}:\n{}", project.build_dir, answer.output);
  return parse_records(answer.output);
}

}  // namespace

std::string include_ctest_custom(const Project& project) {
  for (const char* name : {"/CTestCustom.cmake", "/CTestCustom.ctest"}) {
    const std::string file = project.build_dir + name;
    if (os::exists(file)) return fmt::format("include({})\n", cmake_argument(file));
  }
  return {};
}

void disable_ignored_tests(Project& project) {
  for (Record& record : ask_for_ignored_tests(project))
    project.records.push_back(std::move(record));
  const std::vector<std::string> names = values_of(project.records, "ignored_test");
  if (names.empty()) return;
  const std::set<std::string_view> ignored(names.begin(), names.end());
  for (ListedSuite& listed : project.suites) {
    const bool as_group = is_grouped(project, listed.suite) && ignored.contains(listed.suite.id);
    for (TestCase& test : listed.tests) test.disabled |= as_group || ignored.contains(test.name);
  }
}

}  // namespace assay::detail
