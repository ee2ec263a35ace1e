#include "details.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/snapshot/diff.hpp"
#include "readable.hpp"

namespace assay::detail {

Failure visible(Failure failure) {
  for (std::string* text : {&failure.message, &failure.file, &failure.diff}) *text = visible(*text);
  if (failure.expected) failure.expected = visible(*failure.expected);
  if (failure.actual) failure.actual = visible(*failure.actual);
  for (std::string& frame : failure.stack) frame = visible(frame);
  return failure;
}

std::string headline(const Outcome& outcome) {
  if (!outcome.failures.empty()) return visible_line(first_line(outcome.failures.front().message));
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
  if (!outcome.seed.empty()) add("seed:", visible_line(outcome.seed));
  return text;
}

std::string strays_text(const Outcome& outcome) {
  return fmt::format("ended what it left running: {}", visible_line(join(outcome.strays, ", ")));
}

}  // namespace assay::detail
