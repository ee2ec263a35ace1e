// assay supervise: what CTest starts for a test that is a whole program, or is cross-compiled.
#include <memory>

#include "assay/harness/command.hpp"
#include "assay/supervisor/ctest_entry.hpp"

namespace assay::detail {

Subcommand supervise_command() {
  struct Given {
    std::string suite;
    Assignment assignment;
  };
  const auto given = std::make_shared<Given>();
  Assignment& assignment = given->assignment;
  return {.name = "supervise",
          .options = {{"--suite", "FILE", "The test's declaration", &given->suite},
                      {"--name", "NAME", "The test's name", &assignment.place.name},
                      {"--test", "NAME", "As its executable knows it", &assignment.request.test},
                      {"--file", "FILE", "Where the test is defined", &assignment.place.file},
                      {"command", "WORD", "The program and its arguments", &assignment.command}},
          .run = [given] {
            if (std::string& test = given->assignment.request.test; test.empty())
              test = given->assignment.place.name;
            supervise_for_ctest(given->suite, given->assignment, false);
            return ExitCode::failure;
          }};
}

}  // namespace assay::detail
