#include "details.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/print.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// A first line such as "Expected equality of these values:" says nothing without the rest of its
/// paragraph.
std::string summary_of(std::string_view message) {
  constexpr std::size_t longest = 200;
  std::string summary(first_line(message));
  if (!summary.ends_with(':')) return visible_line(summary);
  for (const std::string_view line : lines(message.substr(summary.size(), 4 * longest))) {
    if (!trim(line).empty()) {
      summary.append(" ").append(trim(line));
    } else if (!summary.ends_with(':')) {
      break;
    }
  }
  return shortened(visible_line(summary), longest);
}

/// For EXPECT_EQ on values that are too long to compare by eye. GoogleTest makes its own diff of
/// strings with several lines.
std::string diff_of_values(const Failure& failure) {
  constexpr std::size_t long_value = 60;
  if (!failure.message.starts_with("Expected equality of these values:") || !failure.expected ||
      !failure.actual || std::max(failure.expected->size(), failure.actual->size()) < long_value ||
      failure.message.find("\nWith diff:") != std::string::npos) {
    return {};
  }
  return unified_diff(indented(*failure.expected, false) + "\n",
                      indented(*failure.actual, false) + "\n");
}

}  // namespace

Failure visible(Failure failure) {
  if (failure.diff.empty()) failure.diff = diff_of_values(failure);
  for (std::string* text : {&failure.message, &failure.file, &failure.diff}) *text = visible(*text);
  if (failure.expected) failure.expected = visible(*failure.expected);
  if (failure.actual) failure.actual = visible(*failure.actual);
  for (std::string& frame : failure.stack) frame = visible(frame);
  return failure;
}

std::string headline(const Outcome& outcome) {
  if (!outcome.failures.empty()) return summary_of(outcome.failures.front().message);
  for (const Outcome& child : outcome.children) {
    if (is_bad(child.status))
      return fmt::format("{}: {}", visible_line(child.name), headline(child));
  }
  return outcome.status == Status::stale ? "no outcome from this build" : "failed";
}

std::string failure_details(const Outcome& outcome, const Palette& palette) {
  std::string text;
  for (const Failure& failure : outcome.failures) {
    Failure shown = visible(failure);
    if (palette.coloured()) shown.diff = colour_diff(shown.diff);
    const std::string described = describe(shown);
    const std::string_view summary = first_line(described);
    text += palette.paint(Ink::bold, summary) + described.substr(summary.size());
  }
  const auto add = [&](std::string_view label, const std::string& value) {
    const bool is_block = value.find('\n') != std::string::npos;
    text += fmt::format("  {}{}", palette.paint(Ink::dim, label),
                        is_block ? "\n" + indent(value, "    ") : " " + value + "\n");
  };
  for (const std::string& note : outcome.notes) add("note:", visible(note));
  if (!outcome.strays.empty()) add("note:", strays_text(outcome));
  const bool seed_is_shown = text.find("ASSAY_SEED=" + outcome.seed) != std::string::npos;
  if (!outcome.seed.empty() && !seed_is_shown) add("seed:", visible_line(outcome.seed));
  return text;
}

std::string strays_text(const Outcome& outcome) {
  return fmt::format("ended what it left running: {}", visible_line(join(outcome.strays, ", ")));
}

}  // namespace assay::detail
