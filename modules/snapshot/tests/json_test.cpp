// JSON snapshots, and replacements that number what they hide.
#include <gmock/gmock.h>

#include "assay/base/error.hpp"
#include "assay/snapshot.hpp"
#include "error_text.hpp"

namespace json_tests {
namespace {

using assay::as_json;
using assay::detail::error_text;
using testing::HasSubstr;

std::string squeezed(const assay::JsonSnapshot& json) {
  std::string text = json.text();
  std::erase_if(text, [](char unit) { return unit == ' ' || unit == '\n' || unit == '"'; });
  return text;
}

TEST(JsonSnapshots, AreIndentedAndSortedAndLoseNothing) {
  EXPECT_SNAPSHOT(as_json("\xEF\xBB\xBF{\"z\": [1.10, 123456789012345678901234, -0, {}],\r\n"
                          R"("a": "\u00e9\n", "z": null, "m": []})"),
                  R"(
      {
        "a": "é\n",
        "m": [],
        "z": [
          1.10,
          123456789012345678901234,
          -0,
          {}
        ],
        "z": null
      }
      )");
}

TEST(JsonSnapshots, TakeWhatCanDumpItself) {
  struct Document {
    std::string dump() const { return "true"; }
  };
  EXPECT_SNAPSHOT(as_json(Document()), "true");
}

TEST(JsonSnapshots, AreRedactedByPath) {
  const auto json = as_json(R"({"a": [{"id": 7}, {"id": 8}], "b.c": {"id": 7}, "id": [1]})");
  EXPECT_EQ(squeezed(json.redact("id")), "{a:[{id:7},{id:8}],b.c:{id:7},id:[REDACTED]}");
  EXPECT_EQ(squeezed(json.redact("$.a[1].id", "x")), "{a:[{id:7},{id:x}],b.c:{id:7},id:[1]}");
  EXPECT_EQ(squeezed(json.redact(".*", "x")), "{a:x,b.c:x,id:x}");
  EXPECT_EQ(squeezed(json.redact("..id", "N$#")), "{a:[{id:N1},{id:N2}],b.c:{id:N1},id:N3}");
  EXPECT_EQ(squeezed(json.redact("a[*].id", "N$#").redact("['b.c'].id", "N$#")),
            "{a:[{id:N1},{id:N2}],b.c:{id:N1},id:[1]}");
}

TEST(JsonSnapshots, SayWhatIsMalformed) {
  EXPECT_THAT(error_text([] { as_json("{\n\"a\": }").text(); }), HasSubstr("line 2, column 6"));
  EXPECT_THAT(error_text([] { as_json("").text(); }), HasSubstr("malformed JSON"));
  EXPECT_THAT(error_text([] { as_json(std::string(5000, '[')).text(); }), HasSubstr("levels deep"));
  EXPECT_THAT(error_text([] { as_json("1").redact("a[x]").text(); }), HasSubstr("needs an index"));
  EXPECT_THAT(error_text([] { as_json("1").redact("a.").text(); }),
              HasSubstr("needs a name at character 3"));
}

TEST(Replacements, NumberWhatTheyHideAndKeepGroups) {
  assay::redact_as(R"((id|parent)=\d+)", "$1=[ID$#]");
  assay::redact_as(R"(\d+ USD)", "$$[SUM$#]");
  EXPECT_SNAPSHOT("id=70 id=9 parent=70 5 USD", "id=[ID1] id=[ID2] parent=[ID1] $[SUM1]");
  EXPECT_SNAPSHOT("id=9", "id=[ID1]");
}

TEST(Replacements, OfPlainRedactStayPlain) {
  assay::redact("(a)", "$1$#$");
  EXPECT_SNAPSHOT("a", "$1$#$");
}

TEST(Replacements, SayWhatIsMalformed) {
  EXPECT_THAT(error_text([] { assay::redact_as("(a)", "$2"); }), HasSubstr("no such group"));
  EXPECT_THAT(error_text([] { assay::redact_as("a", "5$"); }),
              HasSubstr("has a $ that is none of"));
}

}  // namespace
}  // namespace json_tests
