// What a run of the mixed suite said, held against what its tests really did.
#pragma once

#include <map>
#include <string>

#include "assay/outcome/outcome.hpp"
#include "tool_run.hpp"

namespace assay::samples {

using Verdicts = std::map<std::string, detail::Status>;

/// From `assay run --json`, or from ctest's lines. A run that was cut short may give few or none.
Verdicts verdicts_of(const ToolRun& run);

struct Truth {
  bool flip_passes = false;
  std::string ledger;  ///< Has a folder for each test that reached its end in this run.
};

/// For a run that nothing disturbed: every test is there, with just its right verdict.
void expect_exact(const Verdicts& verdicts, const Truth& truth);
/// For any run: a test may fail or be missing, but passes or skips only if it really did.
void expect_no_false_pass(const Verdicts& verdicts, const Truth& truth);
/// For outcomes of any age: no test that always fails has passed.
void expect_failures_stay_failures(const Verdicts& verdicts);

}  // namespace assay::samples
