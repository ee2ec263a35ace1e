// One line of output in a transcript: how cram spells it, and when a line in the file accepts it.
// The rules are cram's to the letter, oddities too, so that a file has one verdict under both.
// Lines here have their indentation and no line end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/pattern.hpp"

namespace assay::detail {

inline constexpr std::string_view transcript_indent = "  ";
inline constexpr std::string_view command_prefix = "  $ ";
inline constexpr std::string_view continuation_prefix = "  > ";

/// A command's output as cram spells it, with "[status]" last unless that is 0. It is ASCII.
std::vector<std::string> spell_output(std::string_view bytes, int status);

/// A line with its `(esc)` undone. Two spellings of the same output give the same.
std::string literal_meaning(std::string_view line);

class ExpectedLine {
 public:
  /// `text` must outlive it.
  explicit ExpectedLine(std::string_view text) : text_(text) {}

  bool is_pattern() const;
  bool accepts(std::string_view spelled);
  /// Why its `(re)` could not be used, once that has been tried; or empty.
  const std::string& complaint() const { return complaint_; }

 private:
  bool regex_accepts(std::string_view spelled);

  std::string_view text_;
  std::optional<Pattern> regex_;
  std::string complaint_;
};

/// The most readable line that accepts `spelled` and is not itself a command. Each of
/// `changing_paths` in it becomes a wildcard, since the next run would print another.
std::string expectation_for(const std::string& spelled,
                            const std::vector<std::string>& changing_paths);

}  // namespace assay::detail
