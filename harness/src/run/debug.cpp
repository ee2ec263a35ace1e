#include "debug.hpp"

#include <algorithm>
#include <cstdlib>

#include "../project/ctest_lists.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/levels.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {

namespace {

/// The row and the subtests in `below`, which follows a test's name, as `levels_variable` has them.
std::string levels_in(std::string_view below) {
  std::vector<std::string> levels;
  const auto add = [&](std::string_view name) {
    levels.push_back(fmt::format("^{}$", Pattern::escape(name)));
  };
  if (below.starts_with('[')) {
    const std::size_t end = std::min(below.find("]/"), below.size() - 1);
    add(below.substr(1, end - 1));
    below.remove_prefix(end + 1);
  }
  if (!below.empty()) std::ranges::for_each(split(below.substr(1), '/'), add);
  return join(levels, "\n");
}

/// Whether `name` is the test's own, or could be that of one of its rows or subtests.
bool leads_to(const TestCase& test, std::string_view name) {
  if (!name.starts_with(test.name)) return false;
  name.remove_prefix(test.name.size());
  const bool has_row =
      name.starts_with('[') && (name.ends_with(']') || name.find("]/") != std::string_view::npos);
  return name.empty() || (test.command.empty() && (has_row || name.starts_with('/')));
}

int run_gdb(const Suite& suite, const TestCase& test, std::string_view below) {
  os::Spawn how{.arguments = test.command.empty() ? ctest_command(suite, test) : test.command,
                .environment = suite_environment(suite),
                .folder = suite.working_directory,
                .input = os::Spawn::inherit};
  if (test.command.empty()) how.arguments.emplace_back("--gtest_break_on_failure");
  if (!below.empty()) {
    how.environment.push_back(fmt::format("{}={}", levels_variable, levels_in(below)));
  }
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
  const Suite* suite = nullptr;
  const TestCase* test = nullptr;
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& other : listed.tests) {
      if (!leads_to(other, name) || (test != nullptr && test->name.size() >= other.name.size()))
        continue;
      suite = &listed.suite;
      test = &other;
    }
  }
  if (test == nullptr) {
    throw error("there is no test named '{}'; `assay list` shows the names", name);
  }
  if (is_foreign(*suite)) {
    throw error("{} is not one of Assay's tests, so only CTest can start it", name);
  }
  if (suite->is_cross_built && !os::is_windows) {
    throw error("{} is cross-compiled; start {} under that system's debugger", name, suite->target);
  }
  if (suite->source == Suite::Source::transcripts) {
    throw error("{} is a transcript; start gdb on the program that it runs", name);
  }
  os::exit_now(run_gdb(*suite, *test, std::string_view(name).substr(test->name.size())));
}

}  // namespace assay::detail
