// Keeping the text in outcomes to what can be read, and held for a whole run.
#include "assay/base/format.hpp"
#include "assay/outcome/combine.hpp"

namespace assay::detail {
namespace {

std::size_t text_size(const Outcome& outcome) {
  std::size_t size = outcome.output.size();
  for (const std::string& note : outcome.notes) size += note.size();
  for (const Failure& failure : outcome.failures) {
    size += failure.message.size() + failure.diff.size();
    if (failure.expected) size += failure.expected->size();
    if (failure.actual) size += failure.actual->size();
  }
  return size;
}

}  // namespace

std::string abridged(std::string_view text, std::size_t each_end) {
  // With room for the remark, so that a text is not cut twice.
  constexpr std::size_t remark_size = 64;
  if (text.size() <= 2 * each_end + remark_size) return std::string(text);
  return fmt::format("{}\n[... {} bytes left out ...]\n{}", text.substr(0, each_end),
                     text.size() - 2 * each_end, text.substr(text.size() - each_end));
}

Failure abridged(const Failure& failure, std::size_t each_end) {
  const auto value = [&](const std::optional<std::string>& whole) {
    return whole ? std::optional(abridged(*whole, each_end)) : std::nullopt;
  };
  return {failure.kind,
          abridged(failure.message, each_end),
          failure.file,
          failure.line,
          value(failure.expected),
          value(failure.actual),
          abridged(failure.diff, each_end),
          failure.stack};
}

void TextBudget::fit(Outcome& outcome) {
  constexpr std::size_t budget = std::size_t{16} << 20U;
  constexpr std::size_t each_end = 2048;
  for (Outcome& attempt : outcome.attempts) fit(attempt);
  for (Outcome& child : outcome.children) fit(child);
  // Passing tests keep little, and a hundred thousand of them must not use up what a failure gets.
  const std::size_t size = text_size(outcome);
  if (size <= 4 * each_end || (spent_ += size) <= budget) return;
  // A swap, since assigning a short text may keep the long one's memory.
  abridged(outcome.output, each_end).swap(outcome.output);
  for (std::string& note : outcome.notes) abridged(note, each_end).swap(note);
  for (Failure& failure : outcome.failures) {
    Failure shorter = abridged(failure, each_end);
    std::swap(failure, shorter);
  }
}

}  // namespace assay::detail
