// assay prepare: what ctest calls before it reads the tests.
#include <memory>

#include "../project/ctest_lists.hpp"
#include "assay/harness/project.hpp"

namespace assay::detail {

Subcommand prepare_command() {
  const auto options = std::make_shared<ProjectOptions>();
  Subcommand command = {.name = "prepare",
                        .summary = "",
                        .options = {{"--only-listing", "", "Build nothing, and need nothing built",
                                     &options->allow_unbuilt}},
                        .examples = {},
                        .run = [options] {
                          options->no_build = options->no_build || options->allow_unbuilt;
                          write_ctest_lists(open_project(*options));
                          return ExitCode::success;
                        }};
  add_options(command.options, *options);
  return command;
}

}  // namespace assay::detail
