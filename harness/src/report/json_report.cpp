// The report's JSON, described in docs/formats/outcomes.md. A parsed document takes ten times the
// memory of its text, so both directions handle one test at a time.
#include <map>
#include <utility>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "formats.hpp"

namespace assay::detail {

void fields(Archive& archive, ShardRecord& shard) {
  archive.field("index", shard.index);
  archive.field("count", shard.count);
  archive.field("build", shard.build);
  archive.field("split", shard.split);
  archive.field("assigned", shard.assigned);
}

namespace {

/// All of a report but its tests.
struct ReportHead {
  int format = 0;
  std::optional<Totals> totals = {};
  double duration_ms = 0;
  int jobs = 0;
  bool interrupted = false;
  std::optional<ShardRecord> shard = {};
  std::size_t added = 0;
  /// The totals as they were read; negative where there was none.
  std::map<Status, std::int64_t> stated = {};
};

void fields(Archive& archive, ReportHead& head) {
  archive.field("format", head.format);
  for (const Status status : {Status::passed, Status::failed, Status::skipped, Status::flaky,
                              Status::stale, Status::disabled}) {
    std::int64_t& count = head.stated[status];
    count = head.totals ? static_cast<std::int64_t>((*head.totals)[status]) : -1;
    archive.field(name_of(status), count);
  }
  archive.field("duration_ms", head.duration_ms);
  archive.sparse("jobs", head.jobs);
  archive.sparse("interrupted", head.interrupted);
  archive.sparse("shard", head.shard);
  archive.sparse("added", head.added);
}

struct CutReport {
  std::string head;  ///< The document with an empty "tests".
  std::vector<std::string_view> tests;
};

/// The position of the quote that closes the string opened at `start`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
  for (std::size_t i = start + 1; i < text.size(); ++i) {
    if (text[i] == '"') return i;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

/// Finds the items of the outermost "tests" array by their brackets and commas alone. The parser
/// then judges every piece. Nothing when there is no such array, or it never ends.
std::optional<CutReport> cut_out_tests(std::string_view text) {
  CutReport cut;
  std::string_view last_string;
  std::size_t item_start = 0;
  std::int64_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool in_tests = item_start > 0;
    if (c == '"') {
      const std::size_t end = closing_quote(text, i);
      last_string = text.substr(i + 1, end - i - 1);
      i = end;
    } else if (in_tests && depth == 2 && (c == ',' || c == ']')) {
      const std::string_view item = text.substr(item_start, i - item_start);
      const bool is_blank = item.find_first_not_of(" \t\r\n") == std::string_view::npos;
      if (c == ',' || !is_blank || !cut.tests.empty()) cut.tests.push_back(item);
      item_start = i + 1;
      if (c == ']') {
        cut.head += text.substr(i);
        return cut;
      }
    } else if (c == '[' || c == '{') {
      if (++depth == 2 && c == '[' && !in_tests && last_string == "tests") {
        item_start = i + 1;
        cut.head = text.substr(0, item_start);
      }
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string json_report_opening(const RunReport& report) {
  std::string text =
      to_json(ReportHead{outcome_format, Totals(report.tests), report.duration_ms, report.jobs,
                         report.interrupted, report.shard, report.added});
  text.back() = ',';
  return text + "\"tests\":[";
}

void write_json_report(const RunReport& report, TextSink sink) {
  sink(json_report_opening(report));
  for (const Outcome& test : report.tests) {
    sink(&test == report.tests.data() ? "\n" : ",\n");
    sink(to_json(test));
  }
  sink("\n]}\n");
}

RunReport parse_json_report(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw error("it is empty; did its run end early?");
  }
  const std::optional<CutReport> cut = cut_out_tests(text);
  auto head = from_json<ReportHead>(cut ? cut->head : text);
  if (!cut) throw error("it has no \"tests\" array");
  if (head.format != outcome_format) {
    throw error("its \"format\" is not {}, which this version of Assay reads", outcome_format);
  }
  RunReport report{{}, head.duration_ms, head.jobs, head.interrupted, std::move(head.shard)};
  report.added = std::min(head.added, cut->tests.size());
  report.tests.reserve(cut->tests.size());
  for (const std::string_view test : cut->tests) {
    const std::size_t number = report.tests.size() + 1;
    try {
      report.tests.push_back(from_json<Outcome>(test));
    } catch (const Error& problem) {
      throw error("test {}: {}", number, problem.what());
    }
    if (report.tests.back().name.empty()) throw error("test {} has no name", number);
  }
  const Totals counted(report.tests);
  for (const auto& [status, count] : head.stated) {
    if (count < 0 || std::cmp_equal(count, counted[status])) continue;
    report.miscount = fmt::format("its totals say {} {}, but it holds {}", count, name_of(status),
                                  counted[status]);
  }
  return report;
}

}  // namespace assay::detail
