// A transcript as text: the script that it stands for, and the text that would be right for what
// the script printed. It passes when that text is the file's own. Nothing here starts a process.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/snapshot/replacement.hpp"

namespace assay::detail {

/// What the shell printed for one step.
struct StepOutput {
  std::string bytes = {};
  std::optional<int> status = {};  ///< Nothing when the shell never reported its end.
};

class Transcript {
 public:
  struct Line {
    std::string_view text;  ///< Without the line end.
    std::string_view raw;   ///< As in the file.
    int number = 0;
  };
  /// A command and all up to the next. Step 0 is what comes before the first, and has no command.
  struct Step {
    std::vector<Line> command = {};
    std::vector<Line> expected = {};
    std::vector<Line> prose = {};
    std::vector<RedactionRule> redactions = {};  ///< Those in its prose, for the later steps.
  };
  struct Rewrite {
    std::string text;
    std::vector<std::string> complaints;  ///< "line N: ...", for each unusable pattern.
  };

  /// `text` must outlive it. Throws Error for a file saved in a way that would hide its commands,
  /// and for a malformed redaction.
  explicit Transcript(std::string_view text);

  const std::vector<Step>& steps() const { return steps_; }
  /// The first line of a command that ends in CRLF though the file's first line does not, or
  /// null. It may be meant, so the shell is given that CR.
  const Line* command_with_carriage_return() const;

  /// The commands, with an `echo` of `marker` after each step. It has the lines of cram's script,
  /// since the shell's messages count them.
  std::string script(std::string_view marker) const;
  /// Cuts the shell's output at the markers: one entry for each step that it began.
  static std::vector<StepOutput> split_output(std::string_view output, std::string_view marker);

  /// The file with `outputs`, one for each step, in place of the expected lines. Every line that
  /// still accepts one of its step's output stays as it was written. One more entry is what came
  /// after the last step, from a trap or a background job: it stands at the end of the file.
  Rewrite rewrite(const std::vector<StepOutput>& outputs,
                  const std::vector<std::string>& changing_paths) const;

 private:
  std::string_view byte_order_mark_;
  std::string_view line_end_;
  std::vector<Step> steps_;
};

}  // namespace assay::detail
