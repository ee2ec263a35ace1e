// `assay settle`: what a pack's script calls before each command.
#include <memory>

#include "../scale/pack.hpp"

namespace assay::detail {

Subcommand settle_command() {
  const auto folder = std::make_shared<std::string>();
  return {.name = "settle",
          .options = {{"pack", "DIR", "The pack, by its absolute path", folder.get()}},
          .run = [folder] {
            settle_pack(*folder);
            return ExitCode::success;
          }};
}

}  // namespace assay::detail
