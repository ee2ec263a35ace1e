// Random statements that hold inline snapshots in awkward places, with awkward values. They are
// valid C++, given `next()`, which returns each value in turn, and `OUTER(...)`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "assay/base/text.hpp"

namespace assay::detail {

struct SampleCall {
  std::string code_before;  ///< Since the last call's literal, or the start.
  std::string literal;      ///< Empty when it has none yet.
  std::string arguments;    ///< Without comments.
  int first_line;
  int last_line;
  std::string value;
};

class SampleSource {
 public:
  /// Gives a number below its argument; 0 should be the simplest.
  using Pick = std::function<std::size_t(std::size_t)>;

  /// `before` and `after` stand around the statements, and have plain line ends.
  SampleSource(Pick pick, std::size_t count, std::string_view before, std::string_view after)
      : pick_(std::move(pick)), line_end_(one_of({"\n", "\r\n"})) {
    add(one_of({"", "\xEF\xBB\xBF"}));
    add(before);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t noises = pick_(4); noises > 0; --noises) add_noise();
      add_call();
    }
    add(after);
  }

  std::string text() const {
    std::string all;
    for (const SampleCall& call : calls) all += call.code_before + call.literal;
    return all + code_after;
  }

  std::vector<SampleCall> calls;
  std::string code_after;

 private:
  std::string_view one_of(std::initializer_list<std::string_view> choices) {
    return *(choices.begin() + pick_(choices.size()));
  }

  std::string with_line_ends(std::string_view code) {
    line_ += static_cast<int>(std::count(code.begin(), code.end(), '\n'));
    return replace_all(code, "\n", line_end_);
  }
  void add(std::string_view code) { code_after += with_line_ends(code); }

  void add_noise() {
    add(one_of({
        "\n",
        "\n    ",
        "\n\t",
        "// EXPECT_SNAPSHOT(next(), \"don't\n",
        "/* é ' \" EXPECT_SNAPSHOT(next()) \n ( */",
        "(void)\"\\\" EXPECT_SNAPSHOT(next()) // \\\\\";",
        "(void)R\"x()\" \\\n EXPECT_SNAPSHOT(next()); /*)x\";",
        "(void)u8R\"(\n#line 1\n\")\";",
        "(void)1'000;",
        "(void)0x1'Fp+1;",
        "(void)'\"';",
        "(void)L'\\'';",
        "(void)\"two\\\nlines\";",
        "\n#define SAMPLE_UNUSED \\\n  EXPECT_SNAPSHOT(next())\n",
        "\n#if 0\nEXPECT_SNAPSHOT(next());\n#endif\n",
    }));
  }

  void add_gap() { add(one_of({"", " ", "\n  ", "/* , \"x\") */", " // )\n"})); }

  void add_call() {
    const bool in_macro = pick_(4) == 3;
    if (in_macro) add("OUTER(");
    SampleCall call = {};
    call.first_line = line_;
    add(one_of({"EXPECT_SNAPSHOT(", "ASSERT_SNAPSHOT(", "ASSAY_EXPECT_SNAPSHOT\n("}));
    add_gap();
    call.arguments = one_of({
        "next()",
        "next(1'0, ')')",
        "next(std::pair{1, \",\"})",
        "next(R\"(\n\", \"é)\")",
        "std::pair<int, std::string>{0,\nnext()}.second",
    });
    add(call.arguments);
    const std::string_view literal = one_of(
        {"", "\"old value\"", "\"old\\\"\"\n  \"value\"", "R\"y(\n  old)\"\n  value\n  )y\""});
    if (!literal.empty()) {
      add_gap();
      add(",");
      add_gap();
      call.arguments.append(",").append(literal);
    }
    call.code_before = std::exchange(code_after, {});
    call.literal = with_line_ends(literal);
    add_gap();
    call.last_line = line_;
    add(in_macro ? "));" : ");");
    call.value = any_value();
    calls.push_back(std::move(call));
  }

  std::string any_value() {
    const bool any_bytes = pick_(3) == 2;
    std::string value;
    for (std::size_t parts = pick_(12); parts > 0; --parts) {
      if (any_bytes && pick_(2) == 1) {
        value += static_cast<char>(pick_(256));
      } else if (any_bytes) {
        value += one_of({"\r", "\r\n", {"\0", 1}, "7", "\u202e", "\ufeff", "\u0085", " \n", "\n"});
      } else {
        value += one_of({"a", "\n", "\n  b", "\n\tc", "\"", "\\", ")\"", ")snap\"", "?\?/", "?\?)",
                         "é", "\U0001F600", "\n#if", "//", "/*", "\\u0041", "EXPECT_SNAPSHOT(",
                         " some words that make a formatter want to break the line"});
      }
    }
    return value;
  }

  Pick pick_;
  std::string_view line_end_;
  int line_ = 1;
};

}  // namespace assay::detail
