// Coverage for the terminal.
#include <algorithm>

#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "coverage_formats.hpp"

namespace assay::detail {
namespace {

/// "4, 9-11". A range goes on over lines that have no code.
std::string lines_not_run(const FileCoverage& file) {
  std::vector<std::string> ranges;
  int first = 0;
  for (const auto& [number, line] : file.lines) {
    if (line.count > 0) {
      first = 0;
    } else if (first == 0) {
      ranges.push_back(std::to_string(first = number));
    } else {
      ranges.back() = fmt::format("{}-{}", first, number);
    }
  }
  return join(ranges, ", ");
}

std::string share_text(const Share& share, std::string_view what) {
  return fmt::format("{} of {} ({} of {})", percent_text(share), what, share.run, share.all);
}

}  // namespace

std::string percent_text(const Share& share) {
  return fmt::format("{:.1f}%", share.run == share.all ? 100 : std::min(100 * share.rate(), 99.9));
}

std::string coverage_summary(const Coverage& coverage, const Palette& palette) {
  constexpr std::size_t widest = 60;
  std::string text = "\n" + palette.paint(Ink::dim, " lines              branches  file") + "\n";
  for (const FileCoverage& file : coverage.files) {
    const CoverageTotals own = totals_of(file);
    const std::string missed = shortened(lines_not_run(file), widest);
    text += fmt::format("{} {:>12} {:>9}  {}{}\n",
                        palette.paint(missed.empty() ? Ink::green : Ink::yellow,
                                      fmt::format("{:>6}", percent_text(own.lines))),
                        fmt::format("{}/{}", own.lines.run, own.lines.all),
                        own.branches.all > 0 ? percent_text(own.branches) : "-",
                        visible_line(file.name),
                        palette.paint(Ink::dim, missed.empty() ? "" : "  not run: " + missed));
  }
  if (!coverage.other_targets.empty()) {
    text += fmt::format("Not counted, since none of these tests needs them: {}\n",
                        shortened(visible_line(join(coverage.other_targets, ", ")), 4 * widest));
  }
  const CoverageTotals all = coverage.totals();
  return text +
         fmt::format("{}, {}, {}\n", palette.paint(Ink::bold, share_text(all.lines, "lines")),
                     share_text(all.functions, "functions"), share_text(all.branches, "branches"));
}

DiffCoverage coverage_of_changes(const Coverage& coverage, const ChangedLines& changed) {
  DiffCoverage result{{}, "\n"};
  for (const auto& [path, numbers] : changed) {
    const auto file = std::ranges::find(coverage.files, path, &FileCoverage::path);
    if (file == coverage.files.end()) {
      if (numbers.empty()) continue;
      result.text += fmt::format("{}: changed, but these tests are built with no code from it\n",
                                 visible_line(package_relative(path, coverage.source_dir)));
      continue;
    }
    const std::vector<std::string_view> source = lines(file->text);
    for (const int number : numbers) {
      const auto line = file->lines.find(number);
      const auto index = static_cast<std::size_t>(number) - 1;
      if (line == file->lines.end() || index >= source.size()) continue;
      result.lines.add(line->second.count);
      if (line->second.count > 0) continue;
      result.text += fmt::format("{}:{}: not run: {}\n", visible_line(file->name), number,
                                 visible(trim(source[index])));
    }
  }
  result.text += result.lines.all == 0 ? "No line with code has changed"
                                       : share_text(result.lines, "changed lines");
  result.text += '\n';
  return result;
}

std::string tests_that_ran(const Coverage& coverage, const PlaceWord& place,
                           const RunReport& report) {
  std::vector<const FileCoverage*> files;
  for (const FileCoverage& file : coverage.files) {
    if (place.is_file(file.path)) files.push_back(&file);
  }
  if (files.empty()) throw Error("--who names none of the files whose coverage was counted");
  if (files.size() > 1)
    throw error("--who names both {} and {}; give more of the path", files[0]->name,
                files[1]->name);
  const std::string name =
      fmt::format("{}:{}", visible_line(files[0]->name), place.line().value_or(0));
  const auto found = files[0]->lines.find(place.line().value_or(0));
  if (found == files[0]->lines.end()) throw error("{} has no code", name);
  const LineCoverage& line = found->second;
  if (line.count == 0) return fmt::format("\nNo test ran {}\n", name);
  if (line.tests.empty())
    return fmt::format("\n{} ran, in a program that was not given its test's environment\n", name);
  std::string text = fmt::format("\n{} ran {}:\n", counted(line.tests.size(), "test"), name);
  for (const std::size_t test : line.tests)
    text += fmt::format("  {}\n", visible_line(report.tests.at(test).name));
  return text;
}

}  // namespace assay::detail
