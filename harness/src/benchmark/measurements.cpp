#include "measurements.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// Repetitions within one process agree better than two processes do, so no scatter, however
/// small, makes a change below this one believable.
constexpr double least_noise = 0.05;
constexpr std::size_t fewest_samples = 3;

/// One entry of the "benchmarks" array.
struct BenchmarkRun {
  std::string run_name;
  std::string run_type;
  std::string aggregate_name;
  std::pair<int, int> position;
  double real_time = 0;
  std::string time_unit = "ns";
  bool error_occurred = false;
  std::string error_message;
  bool skipped = false;
};

void fields(Archive& archive, BenchmarkRun& run) {
  archive.field("run_name", run.run_name);
  archive.field("run_type", run.run_type);
  archive.field("aggregate_name", run.aggregate_name);
  archive.field("family_index", run.position.first);
  archive.field("per_family_instance_index", run.position.second);
  archive.field("real_time", run.real_time);
  archive.field("time_unit", run.time_unit);
  archive.field("error_occurred", run.error_occurred);
  archive.field("error_message", run.error_message);
  archive.field("skipped", run.skipped);
}

struct BenchmarkOutput {
  std::optional<std::vector<BenchmarkRun>> runs;
};

void fields(Archive& archive, BenchmarkOutput& output) { archive.field("benchmarks", output.runs); }

double nanoseconds_of(const BenchmarkRun& run) {
  double scale = 1;
  for (const std::string_view unit : {"ns", "us", "ms", "s"}) {
    if (run.time_unit == unit) return run.real_time * scale;
    scale *= 1000;
  }
  throw error("{} has the unknown time unit \"{}\"", run.run_name, run.time_unit);
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double at = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<std::size_t>(std::floor(at))],
                   values[static_cast<std::size_t>(std::ceil(at))], at - std::floor(at));
}

double median(const std::vector<double>& values) { return quantile(values, 0.5); }

/// The width of the middle of the samples: one interruption does not widen it much.
double scatter(const std::vector<double>& values) {
  return quantile(values, 0.8) - quantile(values, 0.2);
}

std::string time_text(double nanoseconds) {
  double value = nanoseconds;
  for (const std::string_view unit : {"ns", "us", "ms"}) {
    if (value < 999.5)
      return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
    value /= 1000;
  }
  return fmt::format("{:.2f} s", value);
}

std::string comparison_cells(const Measurement& before, const Measurement& now,
                             const Palette& palette) {
  const Comparison result = compare_times(before.nanoseconds, now.nanoseconds);
  const std::string cells = fmt::format("  {:>9}  {:>+7.1f}%",
                                        time_text(median(before.nanoseconds)), 100 * result.change);
  if (result.verdict == Comparison::Verdict::too_few_samples) {
    return cells + palette.paint(Ink::dim, "  (too few repetitions to judge)");
  }
  std::string with_noise = fmt::format("{}  {:>6.1f}%", cells, 100 * result.noise);
  if (result.verdict == Comparison::Verdict::within_noise) return with_noise;
  const bool slower = result.verdict == Comparison::Verdict::slower;
  return with_noise + "  " +
         palette.paint(slower ? Ink::red : Ink::green, slower ? "SLOWER" : "FASTER");
}

}  // namespace

std::vector<Measurement> parse_measurements(std::string_view json) {
  // Google Benchmark writes these words for a counter that is no number, and they are not JSON.
  static const Pattern no_number(R"((?m)(?<=": )-?(?:NaN|Infinity)(?=,?\r?$))");
  auto output = from_json<BenchmarkOutput>(no_number.replace(json, "null"));
  if (!output.runs) throw error("it has no \"benchmarks\" array");
  std::ranges::stable_sort(*output.runs, {}, &BenchmarkRun::position);

  std::vector<Measurement> measurements;
  for (const BenchmarkRun& run : *output.runs) {
    const bool is_aggregate = run.run_type == "aggregate";
    if (is_aggregate && run.aggregate_name != "median") continue;
    if (measurements.empty() || measurements.back().name != run.run_name) {
      measurements.push_back({.name = run.run_name});
    }
    Measurement& measurement = measurements.back();
    if (run.error_occurred) {
      measurement.problem = run.error_message.empty() ? "error" : run.error_message;
    } else if (!run.skipped && (!is_aggregate || measurement.nanoseconds.empty())) {
      // The median is all there is of a benchmark that asks for aggregates only.
      measurement.nanoseconds.push_back(nanoseconds_of(run));
    }
  }
  return measurements;
}

std::vector<Measurement> read_measurements(const std::string& file) {
  const std::string text = os::read_file_if_present(file).value_or("");
  try {
    // Where no benchmark matches the filter, the file is left empty.
    return text.empty() ? std::vector<Measurement>() : parse_measurements(text);
  } catch (const Error& problem) {
    throw error("{} is not Google Benchmark's JSON: {}", file, problem.what());
  }
}

Comparison compare_times(const std::vector<double>& baseline, const std::vector<double>& current) {
  using enum Comparison::Verdict;
  const double before = std::max(median(baseline), 1e-3);
  Comparison result{
      .change = (median(current) - median(baseline)) / before,
      .noise = std::max((scatter(baseline) + scatter(current)) / before, least_noise)};
  if (std::min(baseline.size(), current.size()) < fewest_samples) return result;
  result.verdict = std::abs(result.change) <= result.noise ? within_noise
                   : result.change > 0                     ? slower
                                                           : faster;
  return result;
}

std::string measurement_table(const std::vector<Measurement>& current,
                              const std::vector<Measurement>& baseline, const Palette& palette) {
  std::map<std::string_view, const Measurement*> earlier;
  for (const Measurement& before : baseline) {
    if (before.problem.empty() && !before.nanoseconds.empty()) earlier[before.name] = &before;
  }
  std::size_t width = std::string_view("benchmark").size();
  for (const Measurement& now : current) width = std::max(width, visible_line(now.name).size());

  std::string heading = fmt::format("{:{}}  {:>9}", "benchmark", width, "time");
  if (!baseline.empty())
    heading += fmt::format("  {:>9}  {:>8}  {:>7}", "baseline", "change", "noise");
  std::string table = palette.paint(Ink::dim, heading) + "\n";
  for (const Measurement& now : current) {
    table += fmt::format("{:{}}  ", visible_line(now.name), width);
    if (!now.problem.empty()) {
      table += palette.paint(Ink::red, "FAILED: ") + visible_line(now.problem);
    } else if (now.nanoseconds.empty()) {
      table += fmt::format("{:>9}", "skipped");
    } else {
      table += fmt::format("{:>9}", time_text(median(now.nanoseconds)));
      if (const auto before = earlier.find(now.name); before != earlier.end()) {
        table += comparison_cells(*before->second, now, palette);
      } else if (!baseline.empty()) {
        table += fmt::format("  {:>9}", "new");
      }
    }
    table += "\n";
  }
  return table;
}

}  // namespace assay::detail
