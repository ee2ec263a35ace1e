#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "assay/base/error.hpp"
#include "assay/program/process.hpp"
#include "assay/trial/isolation.hpp"
#include "error_text.hpp"
#include "expected_line.hpp"
#include "launch.hpp"
#include "output_text.hpp"
#include "program_note.hpp"
#include "transcript_text.hpp"

namespace assay::detail {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST(ProgramOutputText, ShowsTheStatusAndTheStreamsThatAreNotEmpty) {
  EXPECT_EQ(to_string(ProgramOutput{}), "status: 0");
  EXPECT_EQ(to_string(ProgramOutput{.status = 2, .out = "a\tb\n\nnaïve\n", .err = "oops"}),
            "status: 2\nout:\n  a\tb\n\n  naïve\nerr:\n  oops (no-eol)");
  EXPECT_EQ(to_string(ProgramOutput{.status = 128 + SIGSEGV, .signal = SIGSEGV}),
            "signal: SIGSEGV");
}

TEST(ProgramOutputText, EscapesWhatAnEditorWouldChangeOrAReaderMistake) {
  EXPECT_EQ(show_stream("out", "a\r\n\0\xff\\\nx (no-eol)\ny (esc)\n"s),
            "\nout:\n  a\\r (esc)\n  \\x00\\xff\\\\ (esc)\n  x (no-eol) (esc)\n  y (esc) (esc)");
}

TEST(ProgramOutputText, ABriefStreamKeepsItsStartAndItsEnd) {
  std::string bytes;
  for (int line = 1; line <= 100'000; ++line) bytes += "line " + std::to_string(line) + "\n";
  const std::string shown = show_stream_briefly("out", bytes);
  EXPECT_THAT(shown, AllOf(StartsWith("\nout:\n  line 1\n"), HasSubstr(" bytes left out]\n  line "),
                           EndsWith("  line 100000")));
  EXPECT_LT(shown.size(), 8000U);
}

TEST(ProgramOutputText, ATitleIsOneShortLine) {
  EXPECT_EQ(title_of({.program = "zip", .args = {"-r", "my files"}}), "zip -r 'my files'");
  EXPECT_EQ(title_of({.program = "echo", .args = {"a\nb"}}), "echo 'a\\x0ab'");
  EXPECT_EQ(title_of({.program = "echo", .args = {std::string(100'000, 'x')}}).size(), 203U);
  EXPECT_THAT(title_of({.program = "echo", .args = {"é" + std::string(191, 'x') + "éé"}}),
              StartsWith("echo 'é"));
}

TEST(ProgramNotes, KeepTheirFirstLineOnlyOnceTheirBudgetIsSpent) {
  const Outcome outcome = isolate(
      [] {
        const ProgramNote note;
        std::string text = "`loud` was running\n" + std::string(1 << 20, 'x');
        for (int version = 0; version < 300; ++version) note.write([&] { return text; });
        ADD_FAILURE() << "there is still room for this";
      },
      {});
  EXPECT_THAT(outcome.notes, ElementsAre("`loud` was running"));
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(outcome.failures[0].message, HasSubstr("still room"));
}

TEST(TranscriptLines, EscapesAreThoseOfC) {
  EXPECT_EQ(unescape_bytes(R"(\x41\101\0\t\\\'\q\x4\)"), "AA\0\t\\'\\q\\x4\\"s);
}

TEST(TranscriptLines, OutputIsSpeltAsCramSpellsIt) {
  EXPECT_THAT(spell_output("a\n\nb\r\nc\rd\\\té", 3),
              ElementsAre("  a", "  ", "  b\\r (esc)", "  c\\r (no-eol) (esc)",
                          "  d\\\\\\t\\xc3\\xa9 (no-eol) (esc)", "  [3]"));
}

TEST(TranscriptLines, AGlobWithManyStarsDoesNotBacktrackWithoutEnd) {
  EXPECT_FALSE(
      ExpectedLine("  *a*a*a*a*a*a*a*a*a*a*b (glob)").accepts("  " + std::string(5000, 'a')));
}

/// The file, after its one command printed `bytes`.
std::string rewritten(std::string_view text, std::string bytes, int status = 0) {
  return Transcript(text).rewrite({{}, {std::move(bytes), status}}, {"/tmp/work"}).text;
}

TEST(TranscriptRewrite, ChangesOnlyTheOutputThatDiffers) {
  EXPECT_EQ(rewritten("Before.\n  $ run \\\n  > on\n  same\n  old\n\nAfter.", "same\nnew\n", 2),
            "Before.\n  $ run \\\n  > on\n  same\n  new\n  [2]\n\nAfter.");
}

TEST(TranscriptRewrite, KeepsEveryPatternThatStillMatchesWhereverItsLineWent) {
  EXPECT_EQ(rewritten("  $ run\n  old\n  took \\d+ ms (re)\n  id * (glob)\n  gone.* (re)\n"
                      "  \\x41 (esc)\n  end\n",
                      "new\nA\nid 7\nadded\ntook 12 ms\nfin\n"),
            "  $ run\n  new\n  \\x41 (esc)\n  id * (glob)\n  added\n  took \\d+ ms (re)\n  fin\n");
}

TEST(TranscriptRewrite, RedactsTheCommandsAfterARuleAndNumbersThroughTheFile) {
  const std::string text = "  $ a\r\n#assay redact (id) \\d+ => $1 [ID$#]\r\n  $ b\r\n  $ c\r\n";
  EXPECT_EQ(Transcript(text).rewrite({{}, {"id 5\n"}, {"id 6\n"}, {"id 7, id 6\n"}}, {}).text,
            "  $ a\r\n  id 5\r\n#assay redact (id) \\d+ => $1 [ID$#]\r\n  $ b\r\n  id [ID1]\r\n"
            "  $ c\r\n  id [ID2], id [ID1]\r\n");
  EXPECT_THAT(error_text([] { Transcript("\n#assay redact x\n"); }),
              StartsWith("line 2: a redaction is"));
  EXPECT_THAT(error_text([] { Transcript("#assay redact ( => x\n"); }), HasSubstr("malformed"));
}

TEST(TranscriptRewrite, NeverTurnsOutputIntoACommand) {
  EXPECT_EQ(rewritten("  $ run\n", "$ rm -r x\n> more\n$ /tmp/work\n"),
            "  $ run\n  \\x24 rm -r x (esc)\n  \\x3e more (esc)\n  ? * (glob)\n");
}

TEST(TranscriptRewrite, WritesAFolderThatChangesAsAWildcard) {
  EXPECT_EQ(rewritten("  $ run\n", "made /tmp/work/a?\n"), "  $ run\n  made */a\\? (glob)\n");
  EXPECT_EQ(rewritten("  $ run\n", "/tmp/work\n"), "  $ run\n  /* (glob)\n");
}

TEST(TranscriptRewrite, LeavesAccentsReadable) {
  EXPECT_EQ(rewritten("  $ run\n", "café\ncafé\t\n"),
            "  $ run\n  café\n  caf\\xc3\\xa9\\t (esc)\n");
}

TEST(TranscriptRewrite, KeepsTheStartAndTheEndOfTheFile) {
  EXPECT_EQ(rewritten("\ufeff  $ run\r\n  a\r\n", "a\nb\n"), "\ufeff  $ run\r\n  a\r\n  b\r\n");
  EXPECT_EQ(rewritten("  $ run\n  a", "a\n"), "  $ run\n  a");
  EXPECT_EQ(rewritten("  $ run", "a\n"), "  $ run\n  a\n");
}

TEST(TranscriptRewrite, NamesAMalformedPattern) {
  EXPECT_THAT(Transcript("  $ run\n  a( (re)\n").rewrite({{}, {"a(\n", 0}}, {}).complaints,
              ElementsAre(AllOf(StartsWith("line 2: "), HasSubstr("malformed"))));
}

TEST(TranscriptRewrite, NamesWhatPythonsPatternsLack) {
  EXPECT_THAT(Transcript("  $ run\n  a\\hb (re)\n").rewrite({{}, {"a b\n", 0}}, {}).complaints,
              ElementsAre(AllOf(HasSubstr("Python"), HasSubstr("`\\h`"))));
}

TEST(TranscriptText, RefusesAFileWhoseCommandsAreHidden) {
  const auto refused = [](const std::string& text, const char* cause) {
    EXPECT_THAT(error_text([&] { Transcript{text}; }), HasSubstr(cause));
  };
  refused("\xff\xfe \0 \0$\0 \0x\0\n\0"s, "UTF-16");
  refused("Prose\r  $ false\r", "carriage return");
  refused("Prose\n\t$ false\n", "line 2");
}

TEST(TranscriptText, OutputIsCutAtTheMarkers) {
  const auto outputs = Transcript::split_output("M 0 0\nabM 1 3\nc\n", "M");
  ASSERT_EQ(outputs.size(), 3U);
  EXPECT_EQ(outputs[1].bytes, "ab");
  EXPECT_EQ(outputs[1].status, 3);
  EXPECT_EQ(outputs[2].bytes, "c\n");
  EXPECT_EQ(outputs[2].status, std::nullopt);
}

}  // namespace
}  // namespace assay::detail
