// Debian's cram is the reference for transcripts: each file here is run by both.
#include <assay/integration.hpp>
#include <assay/test.hpp>

#include "assay/program/transcript.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

std::string transcript_file(const std::string& text) {
  std::string path = temp_dir() / "case.t";
  os::publish_file(path, text);
  return path;
}

Outcome run_with_assay(const std::string& text) {
  const std::string path = transcript_file(text);
  WorkingFolder folder;
  folder.enclose("case.t", os::temporary_root());
  const std::string before = os::current_folder();
  os::change_folder(folder.path());
  Outcome outcome = capture([&] { run_transcript(*current_suite(), path); });
  os::change_folder(before);
  return outcome;
}

Status run_with_cram(const std::string& text) {
  const ProgramOutput cram = run_on_path({.program = "cram3",
                                          .args = {"--quiet", transcript_file(text)},
                                          .env = {{"PYTHONWARNINGS", "ignore"}}});
  EXPECT_EQ(cram.err, "");
  if (cram.status != 0) return Status::failed;
  return cram.out.starts_with('s') ? Status::skipped : Status::passed;
}

TEST_EACH(
    Cram, BothPass, (const char* text),
    std::vector{
        named("prose only", "Nothing to run.\n$ not a command\n"),
        named("one shell",
              "  $ x=1; f() { echo $x; }\nProse.\n\n  $ f\n  1\n  $ cd /\n  $ pwd\n  /\n"),
        named("continuation", "  $ cat <<E\n  > a\n  > \n  >  b\n  > E\n  a\n  \n   b\n"),
        named("status", "  $ echo a; (exit 7)\n  a\n  [7]\n  $ echo $?\n  0\n  $ false\n  [1]"),
        named("both streams", "  $ echo a >&2; echo b; echo c > /dev/stderr\n  a\n  b\n  c\n"),
        named("no newline", "  $ printf 'a\\nb'; false\n  a\n  b (no-eol)\n  [1]\n"),
        named("carriage returns",
              "  $ printf 'a\\rb\\r\\n'\n  a\\r (no-eol) (esc)\n  b\\r (esc)\n"),
        named("escapes", "  $ printf '\\0\\t\\\\\\377A\\n'\n  \\x00\\t\\\\\\xff\\101 (esc)\n"),
        named("raw bytes", "  $ printf 'caf\\303\\251\\tx\\r\\n'\n  café\tx\r\n"),
        named("regex", "  $ echo took 12 ms\n  took \\d{,3} (s|ms) (re)\n"),
        named("regex on escapes", "  $ printf 'a\\tb\\n'\n  a\\\\tb \\(esc\\) (re)\n"),
        named("regex for a status", "  $ false\n  \\[\\d\\] (re)\n"),
        named("open alternative", "  $ echo yesterday\n  yes|no (re)\n"),
        named("glob", "  $ echo 'a*b?[c].d'\n  ?\\**\\?[c].* (glob)\n"),
        named("marks as text", "  $ echo 'a( (re)'; echo 'b (esc)'\n  a( (re)\n  b (esc)\n"),
        named("variables",
              "  $ echo $LANG $LC_ALL $TZ $COLUMNS $TESTFILE $TESTSHELL; test -d $TMP\n"
              "  C C GMT 80 case.t /bin/sh\n  $ ls \"$TESTDIR/case.t\"\n  /* (glob)\n"),
        named("shell messages",
              "Prose.\n  $ true\n  $ nope\n  /bin/sh: 4: nope: not found\n  [127]\n"),
        named("reads its input", "  $ cat\n  $ echo next\n  next\n"),
        named("broken pipe", "  $ yes | head -n 1\n  y\n"),
        named("ends with exit", "  $ echo a; exit 0\n  a (no-eol)\n"),
        named("regex with a bracket in a set", "  $ echo 'd]'\n  [[:digit:]]\\Z (re)\n"),
        named("regex with flags", "  $ echo A1\n  (?ai:a)(?#\\h)\\d (re)\n"),
        named("its folder",
              "  $ test \"$PWD\" = \"$CRAMTMP/case.t\"\n  $ ls . ..\n  .:\n  \n  ..:\n  case.t\n"
              "  tmp\n  $ touch \"$TMPDIR/a\"; rm \"$CRAMTMP/tmp/a\"\n"),
        named("late output", "  $ (sleep 0.05; echo late) &\nProse.\n  late (no-eol)\n"),
        named("byte-order mark", "\ufeffProse.\n  $ echo a\n  a\n"),
        named("CRLF that does no harm", "Prose.\r\n  $ echo a\r\n  a\r\n"),
        named("tracing", "  $ set -x; set +x\n  + set +x\n")}) {
  EXPECT_EQ(run_with_cram(text), Status::passed);
  const Outcome outcome = run_with_assay(text);
  EXPECT_EQ(outcome.status, Status::passed) << outcome.failures.at(0).diff;
}

TEST_EACH(Cram, BothFailAndBothPassTheUpdate, (const char* text),
          std::vector{named("other output", "  $ echo a\n  b\n"),
                      named("more output", "  $ echo a; echo b\n  a\n"),
                      named("less output", "  $ echo a\n  a\n  b\n"),
                      named("output of no command", "  stray\n  $ true\n"),
                      named("output of the wrong command", "  $ echo a\n  $ true\n  a\n"),
                      named("unexpected status", "  $ false\n"),
                      named("missing status", "  $ true\n  [1]\n"),
                      named("status zero", "  $ true\n  [0]\n"),
                      named("unexpected no newline", "  $ printf a\n  a\n"),
                      named("trailing space", "  $ echo 'a '\n  a\n"),
                      named("blank line not indented", "  $ printf 'a\\n\\nb\\n'\n  a\n\n  b\n"),
                      named("prose before output", "  $ echo a\nProse.\n  a\n"),
                      named("regex is anchored", "  $ echo abc\n  b (re)\n"),
                      named("regex with caret", "  $ echo a\n  ^a (re)\n"),
                      named("second alternative", "  $ echo no\n  yes|no (re)\n"),
                      named("malformed regex", "  $ echo 'a('\n  a( (re)\n"),
                      named("POSIX class", "  $ echo 1\n  [[:digit:]] (re)\n"),
                      named("escape of PCRE2", "  $ echo a b\n  a\\hb (re)\n"),
                      named("flags of PCRE2", "  $ echo a\n  (?i)A (re)\n"),
                      named("two repeats", "  $ echo aa\n  a{1}{2} (re)\n"),
                      named("output of a trap", "  $ trap 'echo bye' EXIT\nProse.\n"),
                      named("output of a background job", "  $ (sleep 0.05; echo late) &\n"),
                      named("working folder", "  $ pwd; echo \"$CRAMTMP\"\n"),
                      named("glob has no sets", "  $ echo a\n  [ab] (glob)\n"),
                      named("glob is one line", "  $ echo a; echo b\n  * (glob)\n"),
                      named("glob with accents", "  $ echo café 1\n  café * (glob)\n"),
                      named("output like commands", "  $ echo '$ false'; echo '> x'\n"),
                      named("awkward bytes", "  $ printf 'é\\n\\1\\r\\377\\né (esc)\\n\\\\n'\n"),
                      named("temporary path", "  $ echo \"$TMPDIR/x\"\n")}) {
  EXPECT_EQ(run_with_cram(text), Status::failed);
  const Outcome outcome = run_with_assay(text);
  ASSERT_EQ(outcome.status, Status::failed);
  EXPECT_EQ(outcome.failures.at(0).kind, FailureKind::snapshot);

  const std::string updated = outcome.snapshots.at(0).actual.value();
  EXPECT_EQ(run_with_cram(updated), Status::passed) << updated;
  EXPECT_EQ(run_with_assay(updated).status, Status::passed) << updated;
}

TEST_EACH(Cram, BothSkip, (const char* text),
          std::vector{named("empty", ""),
                      named("status 80", "  $ echo a\n  $ exit 80\n  $ false\n")}) {
  EXPECT_EQ(run_with_cram(text), Status::skipped);
  EXPECT_EQ(run_with_assay(text).status, Status::skipped);
}

TEST_EACH(Cram, AShellThatDoesNotFinishFailsAndOffersNoUpdate, (const char* command),
          std::vector{named("exit", "exit 0"), named("killed", "kill -KILL $$"),
                      named("syntax error", "fi"), named("silenced", "exec > /dev/null"),
                      named("open quote", "echo '")}) {
  const std::string text = "  $ true\n  $ "s + command + "\n  $ echo a\n  a\n  $ echo b\n  b\n";
  EXPECT_EQ(run_with_cram(text), Status::failed);
  const Outcome outcome = run_with_assay(text);
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_EQ(outcome.failures[0].line, 2);
  EXPECT_THAT(outcome.failures[0].message, AllOf(HasSubstr("the shell ended"), HasSubstr(command)));
  EXPECT_TRUE(outcome.snapshots.empty());
}

TEST_EACH(Cram, PassesWhatDidNotRunOrDidNotSucceedAndAssayDoesNot, (const char* text),
          std::vector{named("last command fails the shell", "  $ set -e\n  $ false\n"),
                      named("last command never runs", "  $ exit 0\n  $ false\n"),
                      named("byte-order mark before a command", "\ufeff  $ false\n"),
                      named("tab for an indent", "\t$ false\n")}) {
  EXPECT_EQ(run_with_cram(text), Status::passed);
  EXPECT_EQ(run_with_assay(text).status, Status::failed);
}

TEST(Transcripts, AFileSavedOnWindowsHasTheSameVerdict) {
  EXPECT_EQ(run_with_assay("\ufeff  $ true\r\n  $ echo a\r\n  a\r\n").status, Status::passed);
  EXPECT_EQ(run_with_assay("\ufeff  $ echo a\r\n  b\r\n").status, Status::failed);
}

TEST_EACH(Cram, BothFailAFileWithMixedLineEndsAndAssaySaysWhy, (const char* text),
          std::vector{named("other output", "Prose.\n  $ true\r\n"),
                      named("unfinished", "Prose.\n  $ exit 0\r\n  $ echo a\r\n  a\r\n")}) {
  EXPECT_EQ(run_with_cram(text), Status::failed);
  const Outcome outcome = run_with_assay(text);
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("CRLF line ends"));
  EXPECT_EQ(outcome.failures.at(0).line, 2);
  EXPECT_TRUE(outcome.snapshots.empty());
}

TEST(Transcripts, MoreOutputThanAPipeHoldsArrivesWhole) {
  std::string text = "  $ seq 40000\n";
  for (int line = 1; line <= 40'000; ++line) text += "  " + std::to_string(line) + '\n';
  EXPECT_EQ(run_with_assay(text).status, Status::passed);
}

TEST(Transcripts, ACommandReadsNothingOfTheScriptHoweverLongThatIs) {
  std::string text = "  $ cat > sink\n";
  for (int line = 0; line < 5000; ++line) text += "  $ echo more\n  more\n";
  EXPECT_EQ(run_with_assay(text + "  $ wc -c < sink\n  0\n").status, Status::passed);
}

TEST(Transcripts, TheNextOneHasFreshFoldersWhateverThisOneDid) {
  WorkingFolder folder;
  for (const char* script : {"true", "touch a ../b", "rm -r \"$PWD\"", "rm ../tmp; mkdir ../tmp",
                             "rm -r \"${PWD%/*}\"", "true"}) {
    folder.fill(*current_suite());
    folder.enclose("a.t", temp_dir());
    const auto run = [&](const char* command) {
      return run_on_path({.program = "sh", .args = {"-c", command}, .cwd = folder.path()});
    };
    EXPECT_EQ(run("ls -A . ..").out, ".:\n\n..:\na.t\ntmp\n") << "before " << script;
    EXPECT_EQ(run(script), ProgramOutput{});
  }
}

TEST(Transcripts, ASkipHasTheLastOutputAsItsReason) {
  EXPECT_EQ(run_with_assay("  $ echo needs a GPU; exit 80\n").skip_reason, "needs a GPU");
}

TEST(Transcripts, AForgottenBackgroundJobIsNotWaitedForWithoutEnd) {
  EXPECT_EQ(run_with_assay("  $ sleep 6000 & echo $! > \"$TMPDIR/job\"\n").status, Status::passed);
  EXPECT_EQ(run_on_path("sh", {"-c", "kill $(cat \"$TMPDIR/job\")"}).status, 0);
}

}  // namespace
}  // namespace assay::detail
