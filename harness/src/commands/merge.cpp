// assay merge: joins reports, unless they fall short of one whole run.
#include "../scale/merge.hpp"

#include <algorithm>

#include "../report/console.hpp"
#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/reporting.hpp"

namespace assay::detail {
namespace {

struct MergeCall {
  std::vector<std::string> files;
  ReportOptions report;
};

void print_gaps(const std::vector<std::string>& gaps) {
  constexpr std::size_t most_shown = 30;
  std::string text = "assay: the reports do not make one whole run:\n";
  for (std::size_t i = 0; i < std::min(gaps.size(), most_shown); ++i) {
    text += fmt::format("  {}\n", visible_line(gaps[i]));
  }
  if (gaps.size() > most_shown) text += fmt::format("  and {} more\n", gaps.size() - most_shown);
  Console(true).write(text);
}

ExitCode run_merge(const MergeCall& call) {
  if (call.files.empty()) throw error("name the reports to join, as in `assay merge shard*.json`");
  std::vector<ReportPart> parts;
  for (const std::string& file : call.files) {
    refuse_to_overwrite(file, call.report);
    parts.push_back({file, read_report(file)});
  }
  if (const auto gaps = find_gaps(parts); !gaps.empty()) {
    print_gaps(gaps);
    return ExitCode::failure;
  }
  const RunReport whole = join_reports(std::move(parts));
  if (whole.tests.empty()) throw error("there is no test in {}", join(call.files, ", "));
  return publish(whole, call.report);
}

}  // namespace

Subcommand merge_command() {
  const auto call = std::make_shared<MergeCall>();
  std::vector<Option> options = {
      {"reports", "FILE", "What `assay run --json` printed for each shard", &call->files}};
  add_options(options, call->report);
  return {.name = "merge",
          .summary = "Join the reports of shards into one",
          .options = std::move(options),
          .examples = {"assay merge shard1.json shard2.json --junit tests.xml --html tests.html",
                       "assay merge shard*.json --json > all.json"},
          .run = [call] { return run_merge(*call); }};
}

}  // namespace assay::detail
