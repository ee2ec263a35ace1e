// A finished run in each of its formats. These functions only make text, in pieces where a run of
// 100,000 tests would make a lot of it; `publish` decides where it goes.
#pragma once

#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"
#include "assay/harness/run_report.hpp"
#include "console.hpp"

namespace assay::detail {

using TextSink = FunctionRef<void(std::string_view)>;

/// Remarks on tests that did not fail, then the failures in full, then the summary.
void write_text_report(const RunReport& report, const Palette& palette, TextSink sink);
/// One failed or flaky test, as that report shows it.
std::string failure_in_full(const Outcome& test, const Palette& palette);
/// That report, for a reader who has seen those already.
void write_text_summary(const RunReport& report, const Palette& palette, TextSink sink);
/// "failed in 3 of 100 runs (3%), with 2 distinct failures".
std::string failure_rate(const RepeatRecord& repeats);
/// "12 passed, 0 failed, 1 skipped", and the rarer statuses where there are any.
std::string totals_text(const Totals& totals, const Palette& palette);

/// One test a line, so that line-based tools can be used on it too.
void write_json_report(const RunReport& report, TextSink sink);
/// The same JSON up to where the first test starts.
std::string json_report_opening(const RunReport& report);
/// Throws Error for text that is not such a report.
RunReport parse_json_report(std::string_view text);

/// With a `workspace`, each case has its file, given from there, and its line. The strictest schema
/// has no place for those.
std::string junit_report(const RunReport& report, const std::optional<std::string>& workspace = {});
std::string html_report(const RunReport& report);

/// GitHub Actions' workflow commands, which put each failure beside its line of source. Paths
/// inside `workspace` are given from there, as GitHub needs them.
std::string github_annotations(const RunReport& report, const std::string& workspace);

}  // namespace assay::detail
