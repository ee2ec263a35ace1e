#include "debug.hpp"

#include "../project/ctest_lists.hpp"
#include "assay/base/format.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

void debug_test(const Project& project, const std::string& name) {
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& test : listed.tests) {
      if (test.name != name) continue;
      const Suite& suite = listed.suite;
      if (suite.kind == "ctest")
        throw error("{} is not one of Assay's tests, so only CTest can start it", name);
      std::vector<std::string> command =
          test.command.empty() ? ctest_command(suite, test) : test.command;
      command.insert(command.begin(), {"gdb", "--quiet", "--args"});
      os::change_environment(suite_environment(suite));
      os::change_folder(suite.working_directory.empty() ? suite.binary_dir
                                                        : suite.working_directory);
      os::become(command);
    }
  }
  throw error("there is no test named '{}'; `assay list` shows the names", name);
}

}  // namespace assay::detail
