// assay prepare: what ctest calls before it reads the tests. Prints a pattern for those it may run.
#include <memory>

#include "../project/ctest_lists.hpp"
#include "../project/ctest_log.hpp"
#include "assay/harness/project.hpp"
#include "assay/system/descriptor.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

Subcommand prepare_command() {
  const auto options = std::make_shared<ProjectOptions>();
  Subcommand command = {
      .name = "prepare",
      .summary = "",
      .options = {{"--only-listing", "", "Build nothing, and need nothing built",
                   &options->allow_unbuilt}},
      .examples = {},
      .run = [options] {
        options->builds_foreign_tests = true;
        options->no_build = options->no_build || options->allow_unbuilt;
        const Project project = open_project(*options);
        write_ctest_lists(project);
        read_ctest_logs(project);  // The run that is starting will overwrite them.
        os::write_all(os::standard_output, wanted_by_ctest(os::command_line_of(os::parent_id())));
        return ExitCode::success;
      }};
  add_options(command.options, *options);
  return command;
}

}  // namespace assay::detail
