// `assay inputs`: the command of the build edges behind `check-changed`.
#include <memory>

#include "../scale/changed.hpp"

namespace assay::detail {

Subcommand inputs_command() {
  const auto suite_file = std::make_shared<std::string>();
  return {.name = "inputs",
          .options = {{"suite", "FILE", "The declaration whose inputs to list", suite_file.get()}},
          .run = [suite_file] {
            write_input_listing(load_suite(*suite_file));
            return ExitCode::success;
          }};
}

}  // namespace assay::detail
