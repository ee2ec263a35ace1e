// Running one of a user's tools from a test, with none of that test's own Assay settings.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/program/process.hpp"

namespace assay::samples {

using Arguments = std::vector<std::string>;

struct Context {
  std::vector<std::string> env = {};  ///< "NAME=value".
  std::string input = {};
  std::string cwd = {};
};

/// What a tool did. Stream it into a check, `EXPECT_EQ(run.status, 0) << run`, to see why not.
struct ToolRun {
  std::string command;
  int status = 0;  ///< 128 and the signal's number where one ended it, as in a shell.
  std::string out;
  std::string err;

  /// Both streams.
  std::string text() const { return out + err; }
  /// Throws, with all that the tool printed, unless the status is 0.
  ToolRun checked() const;
  /// The outcomes in what `--json` printed.
  std::vector<detail::Outcome> tests() const;
  /// One of those, or one of their rows or subtests, by its full name. Throws if there is none.
  detail::Outcome test(const std::string& name) const;
};
std::ostream& operator<<(std::ostream& stream, const ToolRun& run);

/// Runs a command, whose first word is a path or is found on PATH, to its end.
ToolRun run_tool(const Arguments& words, const Context& context = {});

/// What `run_tool` starts, for a test that needs the process in the background.
Command tool_command(const Arguments& words, const Context& context = {});

}  // namespace assay::samples
