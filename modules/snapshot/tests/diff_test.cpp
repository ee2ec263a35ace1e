#include "assay/snapshot/diff.hpp"

#include <gmock/gmock.h>

#include "assay/base/text.hpp"
#include "assay/snapshot.hpp"
#include "assay/snapshot/mismatch.hpp"

namespace assay::detail {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string numbered(int from, int to, const std::string& word = "line ") {
  std::string text;
  for (int i = from; i <= to; ++i) text += word + std::to_string(i) + '\n';
  return text;
}

TEST(Diff, IsEmptyForEqualTexts) {
  EXPECT_EQ(unified_diff("a\nb", "a\nb"), "");
  EXPECT_EQ(unified_diff("", ""), "");
}

TEST(Diff, JoinsNearChangesAndPartsFarOnes) {
  const std::string changed =
      numbered(1, 4) + "five\n" + numbered(6, 8) + numbered(10, 20) + "new\n" + numbered(21, 22);
  EXPECT_SNAPSHOT(unified_diff(numbered(1, 22), changed), R"(
      @@ -2,11 +2,10 @@
       line 2
       line 3
       line 4
      -line 5
      +five
       line 6
       line 7
       line 8
      -line 9
       line 10
       line 11
       line 12
      @@ -18,5 +17,6 @@
       line 18
       line 19
       line 20
      +new
       line 21
       line 22

      )");
}

TEST(Diff, ShowsWhatIsInvisible) {
  EXPECT_SNAPSHOT(unified_diff("\tkept \na b\nend\ncafé\nx\n",
                               "\tkept \na\u00a0b\r\nend \t\ncafe\u0301\nx\xff\x1b\u200b"),
                  "@@ -1,5 +1,5 @@\n"
                  " \tkept \n"
                  "-a b\n"
                  "-end\n"
                  "-café\n"
                  "-x\n"
                  "+a<U+00A0>b␍\n"
                  "+end·→\n"
                  "+cafe<U+0301>\n"
                  "+x<0xFF>␛<U+200B>\n"
                  "\\ No newline at end of file\n");
}

TEST(Diff, CutsALongLineAroundItsChange) {
  const std::string filler(5000, 'x');
  const std::string diff = unified_diff(filler + "old" + filler, filler + "new" + filler);
  EXPECT_THAT(diff, HasSubstr("-[4940 bytes]…" + filler.substr(0, 60) + "oldx"));
  EXPECT_THAT(diff, HasSubstr("xnewx"));
  EXPECT_LT(diff.size(), 600U);
}

TEST(Diff, StaysShortWhenAllLinesChange) {
  const std::string diff = unified_diff(numbered(1, 100'000), numbered(1, 100'000, "row "));
  EXPECT_THAT(diff, StartsWith("@@ -1,100000 +1,100000 @@\n-line 1\n"));
  EXPECT_THAT(diff, EndsWith("+row 40\n\\ 99960 more lines not shown\n"));
}

TEST(Diff, StaysShortWithManyChanges) {
  const std::string text = numbered(1, 20'000);
  const std::string diff = unified_diff(text, replace_all(text, "0\n", "!\n"));
  EXPECT_THAT(diff, EndsWith("\\ later differences not shown\n"));
  EXPECT_LT(lines(diff).size(), 150U);
}

TEST(Diff, FindsItsFeetAfterALargeInsertion) {
  const std::string diff = unified_diff(numbered(1, 9000) + "end\n",
                                        numbered(1, 5000, "new ") + numbered(1, 9000) + "fin\n");
  EXPECT_THAT(diff, StartsWith("@@ -1,3 +1,5003 @@\n+new 1\n"));
  EXPECT_THAT(diff, HasSubstr("@@ -8998,4 +13998,4 @@\n"));
}

TEST(Diff, MarksTheWordsThatChanged) {
  const std::string diff = "@@ -1,3 +1,2 @@\n same\n-total: 12 items\n-gone\n+total: 13 items\n";
  std::string marked;
  for (const auto& [kind, text] : split_diff(diff)) {
    const bool is_word = kind == DiffSpan::Kind::removed_word || kind == DiffSpan::Kind::added_word;
    marked.append(is_word ? "[" : "").append(text).append(is_word ? "]" : "");
  }
  EXPECT_EQ(marked, "@@ -1,3 +1,2 @@\n same\n-total: [12] items\n-gone\n+total: [13] items\n");
  EXPECT_SNAPSHOT(colour_diff(diff),
                  "\x1b[36m@@ -1,3 +1,2 @@\x1b[0m\n"
                  " same\n"
                  "\x1b[31m-total: \x1b[0m\x1b[1;7;31m12\x1b[0m\x1b[31m items\x1b[0m\n"
                  "\x1b[31m-gone\x1b[0m\n"
                  "\x1b[32m+total: \x1b[0m\x1b[1;7;32m13\x1b[0m\x1b[32m items\x1b[0m\n");
}

TEST(Mismatch, NamesWhatEditorsAndGitChange) {
  const auto only = [](std::string_view expected, std::string_view actual) {
    const Mismatch mismatch = describe_mismatch(expected, actual);
    EXPECT_NE(mismatch.only.empty(), mismatch.diff.empty());
    return mismatch.only;
  };
  EXPECT_SNAPSHOT(only("a\r\nb\r\n", "a\nb\n"),
                  "only in line ends (CRLF in the snapshot, LF in the value)");
  EXPECT_SNAPSHOT(only("a\n", "a\r\n"),
                  "only in line ends (LF in the snapshot, CRLF in the value)");
  EXPECT_SNAPSHOT(only("\ufeffa", "a"), "only in a byte-order mark (only the snapshot has one)");
  EXPECT_SNAPSHOT(only("a\n", "a"), "only in the last newline (only the snapshot has one)");
  EXPECT_SNAPSHOT(only("\ufeffa\r\nb\nc", "a\nb\nc\n"),
                  "only in line ends (a mix in the snapshot, LF in the value) and a byte-order "
                  "mark (only the snapshot has one) and the last newline (only the value has one)");
  EXPECT_SNAPSHOT(only("a\r\rb\r", "a\r\n\r\nb\r\n"),
                  "only in line ends (CR in the snapshot, CRLF in the value)");
  EXPECT_EQ(only("a\r\nb", "a\nc"), "");
  EXPECT_EQ(only("a\r\nb", "a\n\nb"), "");
  EXPECT_EQ(only("a\rb", "ab"), "");
  EXPECT_EQ(only("a\n\n", "a"), "");
}

TEST(Mismatch, ShowsBytesAsADump) {
  const std::string bytes(64, '\0');
  EXPECT_SNAPSHOT(describe_mismatch(bytes, bytes.substr(0, 40) + "PNG" + bytes.substr(0, 26)).diff,
                  R"(
      @@ -64 bytes +69 bytes, first difference at offset 40 @@
       00000010  00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00  |................|
      -00000020  00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00  |................|
      +00000020  00 00 00 00 00 00 00 00 50 4e 47 00 00 00 00 00  |........PNG.....|
      +00000040  00 00 00 00 00                                   |.....|

      )");
}

TEST(Mismatch, AnExcerptIsShortAndValid) {
  EXPECT_EQ(excerpt("a\xff"), R"("a\xff")");
  EXPECT_THAT(excerpt(std::string(9000, 'a')), EndsWith("a… (9000 bytes in all)"));
}

}  // namespace
}  // namespace assay::detail
