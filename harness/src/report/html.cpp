#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/diff.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "page.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// Puts U+0001 and the number of its kind before each span. Visible text has no U+0001 of its own.
std::string marked_diff(std::string_view diff) {
  std::string marked;
  for (const DiffSpan& span : split_diff(diff)) {
    marked += fmt::format("\x01{}{}", static_cast<int>(span.kind), span.text);
  }
  return marked;
}

void prepare_for_page(Outcome& outcome) {
  outcome.snapshots.clear();
  outcome.name = visible_line(outcome.name);
  outcome.output = visible_output(outcome.output);
  outcome.skip_reason = visible(outcome.skip_reason);
  for (std::string& note : outcome.notes) note = visible(note);
  for (Failure& failure : outcome.failures) {
    failure = visible(std::move(failure));
    failure.diff = marked_diff(failure.diff);
  }
}

/// With no "<" left in it, JSON cannot end its script element.
std::string inert_json(std::string_view json) { return replace_all(json, "<", "\\u003c"); }

}  // namespace

std::string html_report(const RunReport& report) {
  const std::string totals = totals_text(Totals(report.tests), Palette(false));
  std::string page = fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Assay: {0}</title>
<style>{1}</style>
</head>
<body>
<noscript><p>{0}. The rest of this report needs JavaScript.</p></noscript>{2}
<script type="application/json" id="report">{3})",
      totals, page_style(), page_body(), inert_json(json_report_opening(report)));
  for (const Outcome& test : report.tests) {
    Outcome shown = test;
    for_each_within(shown, prepare_for_page);
    page += &test == report.tests.data() ? "\n" : ",\n";
    page += inert_json(to_json(shown));
  }
  page += fmt::format("]}}</script>\n<script>{}{}{}</script>\n</body>\n</html>\n",
                      page_script_basics(), page_script_tests(), page_script_charts());
  return page;
}

}  // namespace assay::detail
