// `assay transcript`: the command of a test that TRANSCRIPTS declared. The supervisor starts it.
#include "assay/program/transcript.hpp"

#include <memory>

#include "assay/base/error.hpp"
#include "assay/harness/command.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {

Subcommand transcript_command() {
  struct Arguments {
    std::string suite;
    std::string file;
    std::string name;
  };
  const auto given = std::make_shared<Arguments>();
  return {.name = "transcript",
          .options = {{"suite", "FILE", "The declaration that lists it", &given->suite},
                      {"file", "FILE", "The transcript, by its absolute path", &given->file},
                      {"name", "NAME", "The name of its test", &given->name}},
          .run = [given] {
            if (given->name.empty()) {
              throw Error("this command is for Assay's own use; run a transcript with `assay run`");
            }
            const Suite suite = load_suite(given->suite);
            const int status =
                run_as_test_of_file(suite, {given->name, given->file},
                                    [&](const std::string& file) { run_transcript(suite, file); });
            return status == 0 ? ExitCode::success : ExitCode::failure;
          }};
}

}  // namespace assay::detail
