// assay run: builds the tests, runs them, and reports.
#include <memory>

#include "../run/run_call.hpp"

namespace assay::detail {

Subcommand run_command() {
  const auto options = std::make_shared<RunCall>();
  Subcommand command = {
      .name = "run",
      .summary = "Build the tests and run them, in parallel",
      .examples = {"assay run", "assay run --preset dev Parser tests/lexer_test.cpp:40",
                   "assay run -B build -R Parser -L unit",
                   "assay run -B build --retries 2 --junit results.xml",
                   "assay run -B build --shard 1/4 --json > shard1.json",
                   "assay run -B build --run Math/Doubles/2",
                   "assay run -B build --debug Parser.ReadsNumbers"},
      .run = [options] { return run_and_report(*options); }};
  add_options(command.options, *options);
  command.options.push_back({"--debug", "NAME", "Open this one test in gdb", &options->debug});
  command.options.push_back({"--for-ctest", "", "", &options->for_ctest});
  return command;
}

}  // namespace assay::detail
