#include "tool_run.hpp"

#include <algorithm>
#include <array>
#include <ostream>
#include <sstream>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/environment.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

struct PrintedReport {
  std::vector<detail::Outcome> tests;
};
void fields(detail::Archive& archive, PrintedReport& report) {
  archive.field("tests", report.tests);
}

const detail::Outcome* find_named(const std::vector<detail::Outcome>& outcomes,
                                  const std::string& name) {
  for (const detail::Outcome& outcome : outcomes) {
    if (outcome.name == name) return &outcome;
    if (const detail::Outcome* child = find_named(outcome.children, name)) return child;
  }
  return nullptr;
}

std::string variable_name(const std::string& entry) { return entry.substr(0, entry.find('=')); }

/// Whether a variable of the outer run would change what a sample's tools do or print.
bool steers_tools(std::string_view entry) {
  static constexpr std::array prefixes = {
      "ASSAY_",    "GTEST_",          "TEST_",      "CTEST_",
      "CMAKE_",    "MAKEFLAGS=",      "MAKELEVEL=", "CI=",
      "NO_COLOR=", "CLICOLOR",        "CXXFLAGS=",  "LDFLAGS=",
      "GITHUB_",   "CI_PROJECT_DIR=", "CIRCLECI=",  "BUILDKITE_"};
  return std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return entry.starts_with(prefix); });
}

}  // namespace

ToolRun ToolRun::checked() const {
  if (status == 0) return *this;
  std::ostringstream message;
  message << *this;
  throw detail::error("a command failed:{}", message.str());
}

std::vector<detail::Outcome> ToolRun::tests() const {
  if (!out.starts_with('{')) throw detail::error("{} printed no JSON:\n{}", command, text());
  return detail::from_json<PrintedReport>(out).tests;
}

detail::Outcome ToolRun::test(const std::string& name) const {
  const std::vector<detail::Outcome> all = tests();
  if (const detail::Outcome* found = find_named(all, name)) return *found;
  throw detail::error("{} reported no test named {}:\n{}", command, name, text());
}

std::ostream& operator<<(std::ostream& stream, const ToolRun& run) {
  return stream << "\n$ " << run.command << '\n' << run.text() << "[status " << run.status << "]\n";
}

Command tool_command(const Arguments& words, const Context& context) {
  Command command = {.program = words.at(0),
                     .args = {words.begin() + 1, words.end()},
                     .cwd = context.cwd,
                     .input = context.input};
  // A base folder that holds no sample keeps ccache from making __FILE__ relative.
  command.env["CCACHE_BASEDIR"] = "/nonexistent";
  // Samples lie below Assay's checkout, and must not look like a part of its repository.
  command.env["GIT_CEILING_DIRECTORIES"] = toolchain().samples;
  for (const std::string& entry : context.env) {
    const std::string name = variable_name(entry);
    command.env[name] = entry.substr(name.size() + 1);
  }
  for (const std::string& entry : detail::os::environment_with({})) {
    const std::string name = variable_name(entry);
    if (steers_tools(entry) && !command.env.contains(name)) command.unset_env.push_back(name);
  }
  return command;
}

ToolRun run_tool(const Arguments& words, const Context& context) {
  ProgramOutput output = run_on_path(tool_command(words, context));
  return {.command = detail::shell_command(words),
          .status = output.status,
          .out = std::move(output.out),
          .err = std::move(output.err)};
}

}  // namespace assay::samples
