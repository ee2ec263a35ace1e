// Google Benchmark's results, and whether two sets of them really differ.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../report/console.hpp"

namespace assay::detail {

struct Measurement {
  std::string name;
  std::vector<double> nanoseconds = {};  ///< Wall time of an iteration, for each repetition.
  std::string problem = {};              ///< Why it failed, when it did.
};

/// Reads the JSON of --benchmark_out, in the order in which the benchmarks were declared. One
/// that skipped itself has no times. Throws Error for other text.
std::vector<Measurement> parse_measurements(std::string_view json);
/// The same from a file; none when it is missing or empty.
std::vector<Measurement> read_measurements(const std::string& file);

struct Comparison {
  enum class Verdict { within_noise, faster, slower, too_few_samples };

  double change = 0;  ///< Of the median, as a share of the baseline's.
  double noise = 0;   ///< The change that the scatter of the two sets could explain.
  Verdict verdict = Verdict::too_few_samples;
};
/// Both have at least one time.
Comparison compare_times(const std::vector<double>& baseline, const std::vector<double>& current);

/// A row for each measurement, set against the one of its name in `baseline`.
std::string measurement_table(const std::vector<Measurement>& current,
                              const std::vector<Measurement>& baseline, const Palette& palette);

}  // namespace assay::detail
