// The files that keep a property's failing cases: docs/formats/regressions.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

struct Regression {
  std::vector<std::uint64_t> draws;
  /// The values that they gave when they were saved, a line each. None when the file does not say.
  std::vector<std::string> input = {};
  /// For a Trial under `assay::run`: the test around it, as several may run one of the same name.
  /// Empty for a file that any may replay.
  std::string owner = {};
  /// The sanitizer whose report its failure was, where `assay fuzz` found it.
  std::string needs = {};

  bool operator==(const Regression&) const = default;
};

/// Values as a report shows them: a long one is cut, and so is a long list.
std::vector<std::string> abridged_input(const std::vector<std::string>& values);
/// Values as a file keeps them.
std::vector<std::string> input_lines(const std::vector<std::string>& values);

std::string format_regression(const Regression& regression);
/// Why it is too large to keep among the sources, or empty.
std::string problem_in_size(const Regression& regression);
/// Throws Error, which names `path` and the line.
Regression parse_regression(std::string_view text, const std::string& path);

/// The paths of the regressions of `slug` in a module's folder, in the order of their replay.
std::vector<std::string> regression_paths(const std::string& folder, const std::string& slug);
/// Writes it, whole or not at all, at `slug`, or beside that when the name is taken. Returns the
/// path. Throws Error.
std::string save_regression(const Regression& regression, const std::string& folder,
                            const std::string& slug);

}  // namespace assay::detail
