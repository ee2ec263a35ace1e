#include <gmock/gmock.h>

#include "assay/base/error.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "error_text.hpp"

namespace assay::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, AFinalLineEndStartsNoLine) {
  EXPECT_THAT(lines("a\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(lines(""), ElementsAre());
  EXPECT_EQ(indent("a\n\nb", "  "), "  a\n\n  b\n");
}

TEST(Text, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_unsigned("18446744073709551615"), UINT64_MAX);
  for (const char* bad : {"", "-1", "7x", " 7", "18446744073709551616"}) {
    EXPECT_EQ(parse_unsigned(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(parse_real("0.25"), 0.25);
  EXPECT_EQ(parse_real("inf"), std::nullopt);
}

TEST(Text, Utf8HasNoOverlongFormSurrogateOrCutCharacter) {
  EXPECT_TRUE(is_utf8("a\xC3\xA9\xE2\x82\xAC\xF4\x8F\xBF\xBF"));
  for (const char* bad :
       {"\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x80"}) {
    EXPECT_FALSE(is_utf8(bad));
  }
}

TEST(Text, TheStableHashIsFnv1a) { EXPECT_EQ(stable_hash("a"), 0xaf63dc4c8601ec8c); }

TEST(Time, ALimitIsRoundedUpAndBounded) {
  const auto limit = [](double seconds) {
    return as_time_limit(std::chrono::duration<double>(seconds)).count();
  };
  EXPECT_EQ(limit(0), 0);
  EXPECT_EQ(limit(0.0001), 1);
  EXPECT_EQ(limit(0.07), 70);
  EXPECT_EQ(limit(1e300), std::chrono::milliseconds(std::chrono::years(30)).count());
}

TEST(Pattern, AWholeMatchCoversBytesThatAreNotUtf8) {
  const Pattern digits(R"(\d+)", Pattern::Extent::whole);
  EXPECT_TRUE(digits.matches("42"));
  EXPECT_FALSE(digits.matches("42x"));
  EXPECT_FALSE(digits.matches("42\xFF"));
}

TEST(Pattern, AReplacementIsPlainText) {
  EXPECT_EQ(Pattern(R"((\d))").replace("a1\xFF"
                                       "2",
                                       "$1"),
            "a$1\xFF$1");
  EXPECT_EQ(Pattern("x*").replace("ab", "-"), "-a-b-");
}

TEST(Pattern, LongTextDoesNotOverflowAStack) {
  EXPECT_TRUE(Pattern("^(a|b)*$").matches(std::string(200'000, 'a')));
}

TEST(Pattern, AMalformedOneIsNamed) {
  EXPECT_THAT(error_text([] { Pattern("a("); }), HasSubstr("'a(' is malformed"));
}

}  // namespace
}  // namespace assay::detail
