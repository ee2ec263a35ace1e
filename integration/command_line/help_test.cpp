#include <gmock/gmock.h>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "tool_run.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

ToolRun call_assay(Arguments arguments) {
  arguments.insert(arguments.begin(), toolchain().assay);
  return run_tool(arguments);
}

/// What bash offers for the last of `words`.
std::string completions(const std::string& words) {
  const std::string script =
      "source <(\"$0\" completion bash); COMP_WORDS=(assay " + words +
      "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _assay; echo -n ${COMPREPLY[*]}";
  return run_tool({"bash", "-c", script, toolchain().assay}).checked().out;
}

TEST(CommandLine, GivesItsVersion) {
  EXPECT_THAT(call_assay({"--version"}).checked().out, testing::MatchesRegex("assay [0-9.]+\n"));
}

TEST(CommandLine, BashCompletesCommandsAndTheirOptions) {
  EXPECT_EQ(completions("re"), "report review");
  EXPECT_EQ(completions("run --ret"), "--retries");
  EXPECT_EQ(completions("report --ret"), "");
  EXPECT_THAT(call_assay({"completion", "fish"}).out, HasSubstr(" -s j -l jobs -r "));
  EXPECT_EQ(call_assay({"completion", "csh"}).status, 2);
}

TEST(CommandLine, EachCommandHasExamplesAndItsOptionsAreInTheManual) {
  const std::string manual = detail::os::read_file(toolchain().checkout + "/docs/command-line.md");
  const std::string commands = completions("''");
  for (const std::string_view word : detail::split(commands, ' ')) {
    const std::string command(word);
    if (command.starts_with('-')) continue;
    EXPECT_THAT(call_assay({command, "--help"}).checked().out,
                testing::ContainsRegex("Examples:\n.*assay " + command));
    EXPECT_TRUE(manual.find("assay " + command) != std::string::npos) << command;
    const std::string options = completions(command + " --");
    for (const std::string_view option : detail::split(options, ' ')) {
      EXPECT_TRUE(manual.find(option) != std::string::npos) << command << ' ' << option;
    }
  }
}

TEST(CommandLine, AWrongCallExitsWith2AndNamesTheCause) {
  const std::vector<std::pair<Arguments, const char*>> calls = {
      {{}, "Usage"},
      {{"frobnicate"}, "frobnicate"},
      {{"run", "--bogus"}, "--bogus"},
      {{"run", "-j", "many"}, "'many'"},
      {{"run", "--timeout=-1"}, "'-1'"},
      {{"run", "-B", "/no/such/folder"}, "is not a build folder: it does not exist"},
      {{"run", "-B", toolchain().checkout}, "is a source folder"}};
  for (const auto& [arguments, cause] : calls) {
    const ToolRun run = call_assay(arguments);
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay::samples
