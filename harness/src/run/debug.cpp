#include "debug.hpp"

#include <algorithm>
#include <cstdlib>

#include "../project/ctest_lists.hpp"
#include "assay/base/format.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {

namespace {

int run_gdb(const Suite& suite, const TestCase& test) {
  os::Spawn how{.arguments = test.command.empty() ? ctest_command(suite, test) : test.command,
                .environment = suite_environment(suite),
                .folder = suite.working_directory,
                .input = os::Spawn::inherit};
  how.arguments.insert(how.arguments.begin(), {"gdb", "--quiet", "--args"});
  const os::Interrupts ctrl_c_is_for_gdb;
  const os::TemporaryFolder temporary(sandbox_root());
  std::ranges::move(temporary_variables(temporary.path()), std::back_inserter(how.environment));
  std::optional<WorkingFolder> working;
  if (how.folder.empty()) {
    working.emplace().fill(suite);
    how.folder = working->path();
  }
  return os::spawn(how).wait().succeeded() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

void debug_test(const Project& project, const std::string& name) {
  for (const ListedSuite& listed : project.suites) {
    const auto test = std::ranges::find(listed.tests, name, &TestCase::name);
    if (test == listed.tests.end()) continue;
    if (listed.suite.kind == "ctest") {
      throw error("{} is not one of Assay's tests, so only CTest can start it", name);
    }
    if (listed.suite.source == Suite::Source::transcripts) {
      throw error("{} is a transcript; start gdb on the program that it runs", name);
    }
    os::exit_now(run_gdb(listed.suite, *test));
  }
  throw error("there is no test named '{}'; `assay list` shows the names", name);
}

}  // namespace assay::detail
