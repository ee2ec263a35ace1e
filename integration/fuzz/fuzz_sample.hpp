#pragma once

#include <gmock/gmock.h>

#include "sample_project.hpp"

namespace assay::samples {

inline SampleProject fuzz_sample() {
  return SampleProject::shared(files_in("integration/fuzz/sample"),
                               {"-DPASSWORD=open s\u00E9same ]=] @x@"});
}

/// Each test starts from no corpus.
inline ToolRun fuzz(SampleProject& project, const std::string& pattern, const std::string& seconds,
                    Arguments more = {}) {
  more.insert(more.begin(), {"fuzz", "--json", "--seed", "1", "-j", "1", "-R", pattern, "--time",
                             seconds, "--corpus", project.source("corpus")});
  return project.assay(more);
}

inline std::vector<detail::FailureKind> kinds_in(const detail::Outcome& outcome) {
  std::vector<detail::FailureKind> kinds;
  for (const detail::Failure& failure : outcome.failures) kinds.push_back(failure.kind);
  return kinds;
}

/// Fuzzes until a property has `count` failures, however slow the machine is.
inline ToolRun fuzz_until(SampleProject& project, const std::string& name, std::size_t count) {
  ToolRun run;
  for (int seconds = 1; seconds < 100; seconds *= 3) {
    project.remove("regressions");
    run = fuzz(project, "^" + name + "$", std::to_string(seconds),
               count == 1 ? Arguments{"--fail-fast"} : Arguments{});
    if (run.test(name).failures.size() >= count) break;
  }
  return run;
}

}  // namespace assay::samples
