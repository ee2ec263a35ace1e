#include "sanitizer_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view ubsan_name = "UndefinedBehaviorSanitizer";
constexpr std::string_view ubsan_mark = ": runtime error: ";

std::string without_colours(std::string_view line) {
  std::string plain(line);
  for (std::size_t at = 0; (at = plain.find("\033[", at)) != std::string::npos;) {
    plain.erase(at, std::min(plain.find('m', at), plain.size()) + 1 - at);
  }
  return plain;
}

/// What follows `label`, if that starts with a sanitizer's name.
std::string_view said_after(std::string_view label, std::string_view line) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  line = trim(line.substr(at + label.size()));
  return line.substr(0, line.find_first_of(": ")).ends_with("Sanitizer") ? line : "";
}

std::string_view heading_in(std::string_view line) {
  // The others' warnings are not reports.
  const std::string_view warning = said_after("WARNING: ", line);
  const bool is_report =
      warning.starts_with("ThreadSanitizer: ") || warning.starts_with("MemorySanitizer: ");
  if (is_report && (warning.starts_with('M') || warning.find("(pid=") != std::string_view::npos)) {
    return warning;
  }
  return said_after("ERROR: ", line);
}

/// `place` is "file:line:column", or has only an address.
Failure undefined_behaviour_at(std::string_view place, std::string_view what) {
  Failure failure{FailureKind::sanitizer, fmt::format("{}{}", ubsan_name, what)};
  const std::vector<std::string_view> parts = split(place, ':');
  if (const auto line = parts.size() > 1 ? parse_unsigned(parts[1]) : std::nullopt) {
    failure.file = parts[0];
    failure.line = static_cast<int>(*line);
  }
  return failure;
}

}  // namespace

std::vector<Failure> sanitizer_failures_in(std::string_view text) {
  std::vector<Failure> failures;
  bool awaits_summary = false;
  for (const std::string_view coloured : lines(text)) {
    const std::string whole = without_colours(coloured);
    const std::string_view line = whole;
    if (const std::size_t at = line.find(ubsan_mark); at != std::string_view::npos) {
      failures.push_back(undefined_behaviour_at(line.substr(0, at), line.substr(at)));
      awaits_summary = true;
    } else if (const std::string_view heading = heading_in(line); !heading.empty()) {
      failures.push_back({FailureKind::sanitizer, std::string(heading)});
      awaits_summary = true;
    } else if (const std::string_view summary = said_after("SUMMARY: ", line); !summary.empty()) {
      if (!std::exchange(awaits_summary, false)) failures.push_back({FailureKind::sanitizer});
      Failure& failure = failures.back();
      if (summary.find(" leaked in ") != std::string_view::npos) {
        failure.message = fmt::format("LeakSanitizer: detected memory leaks{}",
                                      summary.substr(summary.find(':')));
      } else if (!failure.message.starts_with(fmt::format("{}: runtime error", ubsan_name))) {
        failure.message = summary;
      }
    }
  }
  return failures;
}

std::string_view sanitizer_summary(std::string_view output) {
  constexpr std::string_view start = "SUMMARY: ";
  const std::size_t at = output.rfind(start);
  if (at == std::string_view::npos) return {};
  output.remove_prefix(at + start.size());
  output = trim(output.substr(0, output.find('\n')));
  return output.find("Sanitizer: ") != std::string_view::npos ? output : "";
}

std::optional<Failure> undefined_behaviour_ending(std::string_view output) {
  const std::string_view last_line = split(trim(output), '\n').back();
  if (last_line.find(ubsan_mark) == std::string_view::npos) return std::nullopt;
  return Failure{FailureKind::sanitizer,
                 fmt::format("{}: undefined-behavior {}", ubsan_name, last_line)};
}

bool tells_of_fatal_signal(const Failure& report) {
  const std::vector<std::string_view> words = split(report.message, ' ');
  constexpr std::array<std::string_view, 7> signals = {"SEGV", "BUS",  "FPE",           "ILL",
                                                       "ABRT", "TRAP", "stack-overflow"};
  return words.size() > 1 && std::ranges::count(signals, words[1]) > 0;
}

}  // namespace assay::detail
