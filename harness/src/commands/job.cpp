// assay job: one of the processes that `assay run` does its work in.
#include <memory>

#include "../change/contents.hpp"
#include "../jobs/lister.hpp"
#include "../jobs/worker.hpp"
#include "assay/harness/command.hpp"

namespace assay::detail {

Subcommand job_command() {
  struct Given {
    std::optional<std::uint64_t> channel;
    bool relay = false;
    bool lists = false;
    bool watches = false;
    std::string state_dir;
    std::string contents;
  };
  const auto given = std::make_shared<Given>();
  return {.name = "job",
          .options = {{"channel", "N", "The descriptor that assignments come by", &given->channel},
                      {"--relay", "", "Print the tests' output", &given->relay},
                      {"--list", "", "Ask executables for their tests", &given->lists},
                      {"--watch", "", "Note what each listing reads", &given->watches},
                      {"--contents", "FILE", "The hashes that are known", &given->contents},
                      {"--watch-tests", "DIR", "Note what tests read outside this folder",
                       &given->state_dir}},
          .run = [given]() -> ExitCode {
            Contents::keep_in(given->contents);
            const auto channel = static_cast<int>(given->channel.value_or(0));
            if (given->lists) serve_listings(os::Channel(os::Descriptor(channel)), given->watches);
            serve_pool(os::Channel(os::Descriptor(channel)), given->relay, given->state_dir);
          }};
}

}  // namespace assay::detail
