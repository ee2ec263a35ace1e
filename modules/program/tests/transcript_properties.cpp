#include <assay/property.hpp>

#include "assay/base/text.hpp"
#include "expected_line.hpp"
#include "output_text.hpp"
#include "transcript_text.hpp"

namespace assay::detail {
namespace {

/// Bytes that are rich in what the format gives a meaning to.
std::string awkward_output(Choices& c) {
  const std::vector<std::string> pieces = {
      "\n", "\n",  "\r", " ",    "$ ", "> ",     "a",       "é",         "\\",    "\\x41",
      "*",  "[1]", "\t", "\xff", "/t", " (esc)", " (glob)", " (no-eol)", " (re)", {'\0'}};
  return join(c.list(8, [&](Choices& inner) { return inner.choose(pieces); }), "");
}

std::vector<std::string_view> commands_and_prose(const Transcript& transcript) {
  std::vector<std::string_view> kept;
  for (const Transcript::Step& step : transcript.steps()) {
    for (const Transcript::Line& line : step.command) kept.push_back(line.text);
    for (const Transcript::Line& line : step.prose) kept.push_back(line.text);
  }
  return kept;
}

TEST_PROPERTY(TranscriptRewrite, PassesAfterOneUpdateAndKeepsAllButOutput, (Choices & c),
              .cases = 2000) {
  const std::string original =
      replace_all("Prose.\n  $ one\n  > more\n  a* (glob)\n\n  $ two\n  .? (re)\n  [1]\nThe end.",
                  "\n", c.boolean() ? "\r\n" : "\n");
  std::string text = original;
  for (int update = 0; update < 2; ++update) {
    std::vector<StepOutput> outputs = {{}};
    while (outputs.size() < 3) outputs.push_back({c.draw(awkward_output), c.integer(0, 2)});
    text = Transcript(text).rewrite(outputs, {"/t"}).text;

    const Transcript updated(text);
    ASSERT_EQ(commands_and_prose(updated), commands_and_prose(Transcript(original)));
    ASSERT_EQ(updated.rewrite(outputs, {"/t"}).text, text);
    for (std::size_t step = 1; step < outputs.size(); ++step) {
      const auto spelled = spell_output(outputs[step].bytes, outputs[step].status.value_or(0));
      const auto& expected = updated.steps()[step].expected;
      ASSERT_EQ(expected.size(), spelled.size());
      for (std::size_t at = 0; at < spelled.size(); ++at) {
        EXPECT_TRUE(ExpectedLine(expected[at].text).accepts(spelled[at])) << spelled[at];
      }
    }
  }
}

TEST_PROPERTY(ProgramOutputText, GivesBackTheBytes, (const std::string& bytes),
              .generator = awkward_output, .cases = 2000) {
  const std::string shown = show_stream("out", bytes);
  ASSERT_TRUE(is_utf8(shown));
  const std::vector<std::string_view> shown_lines = split(shown, '\n');
  std::string read_back;
  for (std::size_t at = 2; at < shown_lines.size(); ++at) {
    std::string_view line = shown_lines[at].substr(shown_lines[at].empty() ? 0 : 2);
    const bool open = line.ends_with(no_newline_mark);
    if (open) line.remove_suffix(no_newline_mark.size());
    read_back += literal_meaning(line) + (open ? "" : "\n");
  }
  EXPECT_EQ(read_back, bytes);
}

}  // namespace
}  // namespace assay::detail
