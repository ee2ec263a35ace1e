#include <gmock/gmock.h>

#include "assay/base/text.hpp"
#include "assay/property.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/literal.hpp"
#include "characters.hpp"
#include "package.hpp"
#include "sample_source.hpp"

namespace assay::detail {
namespace {

char32_t take_digits(std::string_view& text, int base, std::size_t most) {
  const std::string_view allowed = base == 8 ? "01234567" : "0123456789abcdefABCDEF";
  const std::string digits(text.substr(0, std::min(most, text.find_first_not_of(allowed))));
  text.remove_prefix(digits.size());
  return static_cast<char32_t>(std::stoul(digits, nullptr, base));
}

void take_escape(std::string_view& text, std::string& value) {
  const char kind = text[0];
  if (kind >= '0' && kind <= '7') {
    value += static_cast<char>(take_digits(text, 8, 3));
    return;
  }
  text.remove_prefix(1);
  if (kind == 'x') {
    value += static_cast<char>(take_digits(text, 16, text.size()));
  } else if (kind == 'u' || kind == 'U') {
    append_utf8(value, take_digits(text, 16, kind == 'u' ? 4 : 8));
  } else {
    value += kind == 'n' ? '\n' : kind == 'r' ? '\r' : kind == 't' ? '\t' : kind;
  }
}

/// Takes adjacent literals off the start of `text`, and reads them by the language's rules.
std::string take_literals(std::string_view& text) {
  if (text.starts_with("R\"")) {
    const std::size_t open = text.find('(');
    const std::string closing = ')' + std::string(text.substr(2, open - 2)) + '"';
    const std::string_view body = text.substr(open + 1, text.find(closing) - open - 1);
    text.remove_prefix(open + 1 + body.size() + closing.size());
    return replace_all(body, "\r\n", "\n");
  }
  std::string value;
  for (std::size_t next = 0; text.at(next) == '"'; next = text.find_first_not_of(" \t\r\n")) {
    for (text.remove_prefix(next + 1); text.at(0) != '"';) {
      const char c = text[0];
      text.remove_prefix(1);
      c == '\\' ? take_escape(text, value) : void(value += c);
    }
    text.remove_prefix(1);
  }
  return value;
}

TEST_PROPERTY(Rewrite, GivesEachCallItsValueAndChangesNothingElse, (Choices & c), .cases = 150) {
  const auto pick = [&](std::size_t count) { return c.integer<std::size_t>(0, count - 1); };
  const SampleSource sample(pick, 1 + pick(5), "", "");
  const bool like_clang = c.boolean();
  Package package;
  package.write("t.cpp", sample.text());
  note(sample.text());
  std::vector<SnapshotRecord> records;
  for (const SampleCall& call : sample.calls) {
    SnapshotRecord record =
        package.call("t.cpp", like_clang ? call.last_line : call.first_line, "", call.value);
    record.ordinal = static_cast<int>(records.size());
    record.call = CallIdentity{like_clang, fingerprint(call.arguments)}.to_text();
    if (!call.literal.empty()) record.expected = "old value";
    records.push_back(record);
  }
  package.ran("A.B", records);
  ASSERT_EQ(package.update(), "");

  const std::string rewritten = package.read("t.cpp").value_or("");
  std::string_view rest = rewritten;
  for (const SampleCall& call : sample.calls) {
    const std::string code = call.code_before + (call.literal.empty() ? ", " : "");
    ASSERT_EQ(rest.substr(0, code.size()), code);
    rest.remove_prefix(code.size());
    const std::string_view start = rest;
    const std::string compiled = take_literals(rest);
    const std::string literal(start.substr(0, start.size() - rest.size()));
    EXPECT_EQ(expected_value(compiled, "next(), " + literal), call.value);
  }
  EXPECT_EQ(rest, sample.code_after);
  EXPECT_EQ(package.update(), "");
  EXPECT_EQ(package.read("t.cpp"), rewritten);
}

std::string short_lines(Choices& c) {
  std::string text;
  for (const int line : c.list(35, [](Choices& d) { return d.integer(0, 5); })) {
    text += std::string(static_cast<std::size_t>(line), 'a') + '\n';
  }
  return text;
}

TEST_PROPERTY(Diff, PatchesTheOneTextIntoTheOther, (Choices & c), .cases = 300) {
  const std::string expected = short_lines(c);
  const std::string actual = short_lines(c);
  const std::string diff = unified_diff(expected, actual);
  const std::vector<std::string_view> old_lines = lines(expected);
  std::string patched;
  std::size_t at = 0;
  const auto copy_to = [&](std::size_t end) {
    while (at < end) patched.append(old_lines.at(at++)) += '\n';
  };
  for (const std::string_view line : lines(diff)) {
    if (line[0] == '@') {
      copy_to(std::max(std::stoul(std::string(line.substr(4))), 1UL) - 1);
      continue;
    }
    if (line[0] != '+') {
      ASSERT_EQ(line.substr(1), old_lines.at(at++));
    }
    if (line[0] != '-') patched.append(line.substr(1)) += '\n';
  }
  copy_to(old_lines.size());
  EXPECT_EQ(patched, actual);
}

TEST_PROPERTY(Diff, OfAnyBytesIsValidTextThatItsSpansAddUpTo,
              (const std::vector<char>& left, const std::vector<char>& right)) {
  const std::string diff = unified_diff({left.data(), left.size()}, {right.data(), right.size()});
  EXPECT_EQ(diff.empty(), left == right);
  EXPECT_TRUE(is_utf8(diff));
  std::string joined;
  for (const DiffSpan& span : split_diff(diff)) joined += span.text;
  EXPECT_EQ(joined, diff);
}

}  // namespace
}  // namespace assay::detail
