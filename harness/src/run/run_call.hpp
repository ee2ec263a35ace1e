// All of one `assay run`, from the build to the report. `assay watch` does the same at each save.
#pragma once

#include <string>
#include <vector>

#include "../scale/spread.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

struct RunCall {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  SpreadOptions spread;
  ReportOptions report;
  std::string debug;
  bool for_ctest = false;
};
/// Adds all but --debug and --for-ctest, which `assay watch` does not take.
void add_options(std::vector<Option>& options, RunCall& call);

/// Throws Error for the mistakes that show before anything is built.
void check_call(const RunCall& options);
ExitCode run_and_report(RunCall options);

}  // namespace assay::detail
