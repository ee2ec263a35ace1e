// Coverage in each of its formats. These functions only make text.
#pragma once

#include <string>

#include "../report/console.hpp"
#include "../run/bare_words.hpp"
#include "assay/harness/run_report.hpp"
#include "changed_lines.hpp"
#include "coverage.hpp"

namespace assay::detail {

/// "75.0%". Only all is 100.0%.
std::string percent_text(const Share& share);
/// A line for each file, and the totals.
std::string coverage_summary(const Coverage& coverage, const Palette& palette);

struct DiffCoverage {
  Share lines;
  std::string text;  ///< Each changed line that no test ran, and the total.
};
DiffCoverage coverage_of_changes(const Coverage& coverage, const ChangedLines& changed);

/// The tests that ran a line. Throws Error unless `place` is a line with code in one of the files.
std::string tests_that_ran(const Coverage& coverage, const PlaceWord& place,
                           const RunReport& report);

std::string lcov_report(const Coverage& coverage);
std::string cobertura_report(const Coverage& coverage);
/// What harness/page/sources.js reads.
std::string coverage_json(const Coverage& coverage);

}  // namespace assay::detail
