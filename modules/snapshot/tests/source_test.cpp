#include "assay/snapshot/source.hpp"

#include <gmock/gmock.h>

#include "assay/base/error.hpp"
#include "assay/snapshot/literal.hpp"

namespace assay::detail {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string with_value(const std::string& text, std::string_view value, std::size_t call = 0) {
  const Source source(text);
  return source.rewrite({{call, source.literal_for(call, value)}});
}

/// The places of the calls of `f()` on a line, as GCC numbers lines, or the reason to refuse.
std::string found(const std::string& text, int line, std::size_t runners) {
  try {
    std::string places;
    for (const auto call : Source(text).find_calls(line, {false, fingerprint("f()")}, runners)) {
      places += std::to_string(call);
    }
    return places;
  } catch (const Error& problem) {
    return problem.what();
  }
}

TEST(Literal, OneLineIsRawOnlyWhereThatReadsBetter) {
  EXPECT_EQ(write_literal("", "  ", "\n"), R"("")");
  EXPECT_EQ(write_literal("café\n", "  ", "\n"), R"("café\n")");
  EXPECT_EQ(write_literal(R"(say "hi")", "  ", "\n"), R"x(R"(say "hi")")x");
  EXPECT_EQ(write_literal("\r", "  ", "\n"), R"("\r")");
}

TEST(Literal, SeveralLinesAreAnIndentedBlock) {
  EXPECT_EQ(write_literal(" a\n\n b", "  ", "\n"), "R\"(\n   a\n\n   b\n  )\"");
  EXPECT_EQ(write_literal("a\nb\n", "\t", "\r\n"), "R\"(\r\n\ta\r\n\tb\r\n\r\n\t)\"");
}

TEST(Literal, TheDelimiterIsNotInTheText) {
  EXPECT_EQ(write_literal("f(\"a\")\"", "", "\n"), "R\"snap(f(\"a\")\")snap\"");
  const std::string literal = write_literal(")\" )snap\"", "", "\n");
  EXPECT_THAT(literal, testing::MatchesRegex("R\"snap[0-9a-f]{6}\\(.*"));
}

TEST(Literal, WhatARawStringCannotCarryIsEscaped) {
  EXPECT_EQ(write_literal("a\r\nb", "  ", "\n"), "\"a\\r\\n\"\n  \"b\"");
  EXPECT_EQ(write_literal("a \nb", "  ", "\n"), "\"a \\n\"\n  \"b\"");
  EXPECT_EQ(write_literal("\0\n\xff"s, "", "\n"), "\"\\0\\n\"\n\"\\xff\"");
}

TEST(Literal, OnlyARawStringIsUnindented) {
  EXPECT_EQ(expected_value("\n    a\n b\n  ", "f(), R\"(\n    a\n b\n  )\""), "  a\nb");
  EXPECT_EQ(expected_value("\n  a\n  ", R"(f(), "\n  a\n  ")"), "\n  a\n  ");
  EXPECT_EQ(expected_value("\n  a", "f(), R\"(\n  a)\""), "\n  a");
  EXPECT_EQ(expected_value("\n", "f(), R\"(\n)\""), "\n");
}

TEST(Source, SeesNoCallInCommentsStringsOrDirectives) {
  const Source source(R"x(// EXPECT_SNAPSHOT(1) \
    EXPECT_SNAPSHOT(2)
    /* EXPECT_SNAPSHOT(3) */ "\" EXPECT_SNAPSHOT(4)" u8R"y()" EXPECT_SNAPSHOT(5))y"
    #define CHECK(a) \
      EXPECT_SNAPSHOT(a)
    #error don't
    MY_EXPECT_SNAPSHOT(6) EXPECT_SNAPSHOT_FILE(7) EXPECT_SNAPSHOT(won't
    )
    '"', 1'000; ASSAY_ASSERT_SNAPSHOT (')',
       "a" R"(b)");)x");
  ASSERT_EQ(source.calls().size(), 1U);
  EXPECT_EQ(source.calls()[0].first_line, 9);
  EXPECT_EQ(source.calls()[0].last_line, 10);
  EXPECT_THAT(source.calls()[0].pieces, ElementsAre("\"a\"", "R\"(b)\""));
}

TEST(Source, ChangesTheLiteralAndNoOtherByte) {
  EXPECT_EQ(with_value("EXPECT_SNAPSHOT( pair{1, \"a\"} /* c */ );", "x"),
            "EXPECT_SNAPSHOT( pair{1, \"a\"}, \"x\" /* c */ );");
  EXPECT_EQ(with_value("EXPECT_SNAPSHOT(\"a\");", "a"), "EXPECT_SNAPSHOT(\"a\", \"a\");");
  EXPECT_EQ(with_value("EXPECT_SNAPSHOT(é,\n  \"a\"\n  \"b\" // why\n  \"c\");", "x"),
            "EXPECT_SNAPSHOT(é,\n  \"x\" // why\n  );");
}

TEST(Source, KeepsTheFilesLineEndsAndTabs) {
  EXPECT_EQ(with_value("\ufeff// é\r\n\tEXPECT_SNAPSHOT(f());", "a\nb"),
            "\ufeff// é\r\n\tEXPECT_SNAPSHOT(f(), R\"(\r\n\t\ta\r\n\t\tb\r\n\t\t)\");");
}

TEST(Source, RewritesACallInsideAnother) {
  const Source source("EXPECT_SNAPSHOT([] { EXPECT_SNAPSHOT(1); return 2; }());");
  EXPECT_EQ(source.rewrite({{1, "\"2\""}, {0, "\"1\""}}),
            "EXPECT_SNAPSHOT([] { EXPECT_SNAPSHOT(1, \"1\"); return 2; }(), \"2\");");
}

TEST(Source, KnowsEachCompilersLine) {
  const Source source("EXPECT_SNAPSHOT(\nf()); EXPECT_SNAPSHOT(f(\n));");
  EXPECT_THAT(source.find_calls(2, {false, fingerprint("f()")}, 1), ElementsAre(1));
  EXPECT_THAT(source.find_calls(2, {true, fingerprint("f()")}, 1), ElementsAre(0));
}

TEST(Source, TellsEqualCallsOnALineApartOrRefuses) {
  const std::string twins = "EXPECT_SNAPSHOT(f()); g(1, 2); EXPECT_SNAPSHOT(f());";
  EXPECT_EQ(found(twins, 1, 2), "01");
  EXPECT_EQ(found("OUTER(1, {" + twins + "}, 2)", 1, 2), "01");
  EXPECT_EQ(found("EXPECT_SNAPSHOT(g()); EXPECT_SNAPSHOT(f());", 1, 1), "1");
  EXPECT_THAT(found(twins, 1, 1), HasSubstr("equal calls share that line"));
  EXPECT_THAT(found("EXPECT_SNAPSHOT(f()); WRAPPED();", 1, 2), HasSubstr("equal calls"));
  EXPECT_THAT(found("SWAP(g(EXPECT_SNAPSHOT(f())), g(EXPECT_SNAPSHOT(f())))", 1, 2),
              HasSubstr("equal calls"));
}

TEST(Source, RefusesALineThatItCannotTrust) {
  EXPECT_THAT(found("\nEXPECT_SNAPSHOT(f());", 1, 1), HasSubstr("does not hold the call"));
  EXPECT_THAT(found("#line 2\nEXPECT_SNAPSHOT(f());", 2, 1), HasSubstr("#line"));
  EXPECT_THAT(found("EXPECT_SNAPSHOT(f());\r;", 1, 1), HasSubstr("carriage return"));
}

TEST(Source, ComparesCodeWithoutLiterals) {
  const Source before("EXPECT_SNAPSHOT(f()); EXPECT_SNAPSHOT(g(), \"a\" /* why */ \"b\");");
  EXPECT_TRUE(before.same_code_as(Source(before.rewrite({{0, "\"x\""}, {1, "R\"(\n)\""}}))));
  EXPECT_FALSE(before.same_code_as(Source("\n" + before.text())));
}

TEST(SourceCharset, ALiteralIsEscapedInAFileThatIsNotUtf8) {
  const Source source("// caf\xe9\nEXPECT_SNAPSHOT(f());\n");
  EXPECT_EQ(source.literal_for(0, "é1"), R"("\303\2511")");
}

}  // namespace
}  // namespace assay::detail
