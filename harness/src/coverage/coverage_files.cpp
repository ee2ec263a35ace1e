// Coverage for other programs: LCOV, Cobertura and the HTML page.
#include <pugixml.hpp>
#include <sstream>

#include "../report/readable.hpp"
#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/outcome/archive.hpp"
#include "coverage_formats.hpp"

namespace assay::detail {
namespace {

void set_rates(pugi::xml_node node, const CoverageTotals& totals) {
  node.append_attribute("line-rate") = fmt::format("{:.6f}", totals.lines.rate()).c_str();
  node.append_attribute("branch-rate") = fmt::format("{:.6f}", totals.branches.rate()).c_str();
  node.append_attribute("complexity") = 0;
}

void add_class(pugi::xml_node classes, const FileCoverage& file) {
  pugi::xml_node node = classes.append_child("class");
  node.append_attribute("name") = visible_line(file.name).c_str();
  node.append_attribute("filename") = visible_line(file.name).c_str();
  set_rates(node, totals_of(file));
  node.append_child("methods");
  pugi::xml_node all = node.append_child("lines");
  for (const auto& [number, line] : file.lines) {
    pugi::xml_node one = all.append_child("line");
    one.append_attribute("number") = number;
    one.append_attribute("hits") = line.count;
    one.append_attribute("branch") = !line.branches.empty();
    if (line.branches.empty()) continue;
    const Share taken = line.branches_taken();
    one.append_attribute("condition-coverage") =
        fmt::format("{}% ({}/{})", 100 * taken.run / taken.all, taken.run, taken.all).c_str();
  }
}

struct PageSource {
  std::string name;
  std::string text;
  /// Each is its number, its count, its set of tests, and the branches that were taken and there
  /// are.
  std::vector<std::vector<std::uint64_t>> lines = {};
};

void fields(Archive& archive, PageSource& source) {
  archive.field("name", source.name);
  archive.field("text", source.text);
  archive.field("lines", source.lines);
}

}  // namespace

std::string lcov_report(const Coverage& coverage) {
  std::string text;
  for (const FileCoverage& file : coverage.files) {
    const CoverageTotals own = totals_of(file);
    text += fmt::format("TN:\nSF:{}\n", replace_all(file.path, "\n", " "));
    std::string calls;
    for (const auto& [name, function] : file.functions) {
      // To lcov, a comma ends a name.
      const std::string plain = replace_all(name, ",", ";");
      text += fmt::format("FN:{},{}\n", function.line, plain);
      calls += fmt::format("FNDA:{},{}\n", function.count, plain);
    }
    text += fmt::format("{}FNF:{}\nFNH:{}\n", calls, own.functions.all, own.functions.run);
    for (const auto& [number, line] : file.lines) {
      for (const auto& [branch, count] : line.branches) {
        text += fmt::format("BRDA:{},0,{},{}\n", number, branch,
                            line.count > 0 || count > 0 ? std::to_string(count) : "-");
      }
    }
    text += fmt::format("BRF:{}\nBRH:{}\n", own.branches.all, own.branches.run);
    for (const auto& [number, line] : file.lines)
      text += fmt::format("DA:{},{}\n", number, line.count);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", own.lines.all, own.lines.run);
  }
  return text;
}

std::string cobertura_report(const Coverage& coverage) {
  std::map<std::string, std::vector<const FileCoverage*>> packages;
  for (const FileCoverage& file : coverage.files) {
    const std::size_t slash = file.name.rfind('/');
    packages[replace_all(file.name.substr(0, slash == std::string::npos ? 0 : slash), "/", ".")]
        .push_back(&file);
  }
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("coverage");
  const CoverageTotals all = coverage.totals();
  set_rates(root, all);
  root.append_attribute("lines-covered") = all.lines.run;
  root.append_attribute("lines-valid") = all.lines.all;
  root.append_attribute("branches-covered") = all.branches.run;
  root.append_attribute("branches-valid") = all.branches.all;
  root.append_attribute("timestamp") = static_cast<std::int64_t>(milliseconds_since_epoch() / 1000);
  root.append_attribute("version") = "assay";
  root.append_child("sources").append_child("source").text() =
      visible_line(coverage.source_dir).c_str();
  pugi::xml_node list = root.append_child("packages");
  for (const auto& [name, files] : packages) {
    pugi::xml_node package = list.append_child("package");
    package.append_attribute("name") = visible_line(name).c_str();
    pugi::xml_node classes = package.append_child("classes");
    CoverageTotals own;
    for (const FileCoverage* file : files) {
      add_class(classes, *file);
      own.add(*file);
    }
    set_rates(package, own);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::string coverage_json(const Coverage& coverage) {
  // Most lines share their tests with the line before.
  std::map<std::vector<std::size_t>, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> sets;
  std::vector<PageSource> sources;
  for (const FileCoverage& file : coverage.files) {
    sources.push_back({visible_line(file.name),
                       visible(replace_all(without_byte_order_mark(file.text), "\r\n", "\n"))});
    for (const auto& [number, line] : file.lines) {
      const auto [set, is_new] = numbers.try_emplace(line.tests, sets.size());
      if (is_new) sets.push_back(line.tests);
      const Share taken = line.branches_taken();
      sources.back().lines.push_back(
          {static_cast<std::uint64_t>(number), line.count, set->second, taken.run, taken.all});
    }
  }
  return fmt::format(R"({{"sets":{},"files":{}}})", to_json(sets), to_json(sources));
}

}  // namespace assay::detail
