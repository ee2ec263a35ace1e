// `assay inputs`: the command of the build edges behind `check-changed`.
#include <memory>

#include "../scale/changed.hpp"

namespace assay::detail {

Subcommand inputs_command() {
  const auto stamp = std::make_shared<std::string>();
  const auto suite_files = std::make_shared<std::vector<std::string>>();
  return {.name = "inputs",
          .options = {{"stamp", "FILE", "The edge's output", stamp.get()},
                      {"suites", "FILE", "The declarations to list", suite_files.get()}},
          .run = [stamp, suite_files] {
            write_input_listings(*stamp, *suite_files);
            return ExitCode::success;
          }};
}

}  // namespace assay::detail
