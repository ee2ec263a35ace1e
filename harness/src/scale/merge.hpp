// Joining the reports of a run that was made in parts. The whole is only believed when each test
// that the parts were given is there exactly once.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/run_report.hpp"

namespace assay::detail {

struct ReportPart {
  std::string file;  ///< For messages.
  RunReport report;
};

/// A line for each reason why `parts` are not one whole run; none when they are. Reports that are
/// no shards may be joined too, as long as no test is in two of them.
std::vector<std::string> find_gaps(const std::vector<ReportPart>& parts);

/// All the tests, by module and name. Each part's jobs get numbers of their own.
RunReport join_reports(std::vector<ReportPart> parts);

}  // namespace assay::detail
