#include "../coverage/coverage_formats.hpp"
#include "../run/selection.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/diff.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "page.hpp"
#include "readable.hpp"
#include "whole_diffs.hpp"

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

void prepare_for_page(Failure& failure) {
  failure = visible(std::move(failure));
  failure.diff = marked_diff(failure.diff);
}

/// Gives each row and subtest that failed a command that runs it alone.
void narrow_reruns(Outcome& parent, const std::string& of_test, const std::string& levels) {
  for (Outcome& attempt : parent.attempts) narrow_reruns(attempt, attempt.rerun, levels);
  for (Outcome& child : parent.children) {
    const std::string command = child.rerun.empty() ? of_test : child.rerun;
    if (child.status != Status::failed || command.empty()) continue;
    const std::string own = levels_for_child(child, parent, levels);
    narrow_reruns(child, command, own);
    child.rerun = fmt::format("{} --run {}", command, shell_quote(own));
  }
}

void prepare_for_page(Outcome& outcome) {
  outcome.name = visible_line(outcome.name);
  outcome.output = visible_output(outcome.output);
  outcome.skip_reason = visible(outcome.skip_reason);
  for (std::string& note : outcome.notes) note = visible(note);
  for (Failure& failure : outcome.failures) prepare_for_page(failure);
  if (!outcome.repeats) return;
  for (DistinctFailure& distinct : outcome.repeats->distinct) prepare_for_page(distinct.failure);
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
<noscript><p>{0}. The rest of this report needs JavaScript.</p></noscript>
{2}<script type="application/json" id="report">{3})",
      totals, page_style(), page_body(), inert_json(json_report_opening(report)));
  std::size_t budget = std::size_t{16} << 20U;
  for (const Outcome& test : report.tests) {
    Outcome shown = test;
    narrow_reruns(shown, shown.rerun, {});
    for_each_within(shown, [&](Outcome& part) {
      make_diffs_whole(part, test.file, budget);
      prepare_for_page(part);
    });
    page += &test == report.tests.data() ? "\n" : ",\n";
    page += inert_json(to_json(shown));
  }
  page += fmt::format(R"(]}}</script>
<script type="application/json" id="coverage">{}</script>
<script>'use strict';
{}</script>
</body>
</html>
)",
                      report.coverage ? inert_json(coverage_json(*report.coverage)) : "null",
                      page_script());
  return page;
}

}  // namespace assay::detail
