// What the tests ran of the project's own sources.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace assay::detail {

struct Share {
  std::uint64_t run = 0;
  std::uint64_t all = 0;

  void add(std::uint64_t count) {
    run += count > 0 ? 1 : 0;
    ++all;
  }
  /// 1 where there is nothing to run.
  double rate() const { return all == 0 ? 1 : static_cast<double>(run) / static_cast<double>(all); }
};

struct LineCoverage {
  std::uint64_t count = 0;
  std::map<int, std::uint64_t> branches = {};
  std::vector<std::size_t> tests = {};  ///< Those that ran it, by their places in the run's report.

  Share branches_taken() const {
    Share taken;
    for (const auto& [branch, times] : branches) taken.add(times);
    return taken;
  }
};

struct FunctionCoverage {
  int line = 0;
  std::uint64_t count = 0;
};

struct FileCoverage {
  std::string path = {};  ///< Absolute.
  std::string name = {};  ///< From the top source folder.
  std::string text = {};
  std::map<int, LineCoverage> lines = {};  ///< Those with code.
  std::map<std::string, FunctionCoverage> functions = {};
};

struct CoverageTotals {
  Share lines;
  Share branches;
  Share functions;

  void add(const FileCoverage& file) {
    for (const auto& [number, line] : file.lines) {
      lines.add(line.count);
      for (const auto& [branch, count] : line.branches) branches.add(count);
    }
    for (const auto& [name, function] : file.functions) functions.add(function.count);
  }
};

struct Coverage {
  std::string source_dir = {};
  std::vector<FileCoverage> files = {};  ///< By name.
  /// The targets of the project that the chosen tests do not need, and that are not counted.
  std::vector<std::string> other_targets = {};

  CoverageTotals totals() const {
    CoverageTotals sum;
    for (const FileCoverage& file : files) sum.add(file);
    return sum;
  }
};

inline CoverageTotals totals_of(const FileCoverage& file) {
  CoverageTotals sum;
  sum.add(file);
  return sum;
}

}  // namespace assay::detail
