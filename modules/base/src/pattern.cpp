#include "assay/base/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <vector>

#include "assay/base/format.hpp"

namespace assay::detail {
namespace {

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string pcre_reason(int code) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

}  // namespace

struct Pattern::Compiled {
  std::string expression;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};

  /// Calls `found(offsets)` for each match, until it returns false.
  template <class F>
  void scan(std::string_view text, F found) const {
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
        pcre2_match_data_create_from_pattern(code.get(), nullptr), pcre2_match_data_free);
    if (!match) throw std::bad_alloc();
    std::uint32_t options = 0;
    for (std::size_t from = 0;;) {
      const auto attempt = [&](std::uint32_t more) {
        return pcre2_match(code.get(), units(text), text.size(), from, options | more, match.get(),
                           nullptr);
      };
      int result = attempt(0);
      // The interpreter keeps its stack on the heap, so it can finish what compiled code cannot.
      if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = attempt(PCRE2_NO_JIT);
      if (result == PCRE2_ERROR_NOMATCH) return;
      if (result < 0) throw error("cannot match '{}': {}", expression, pcre_reason(result));
      const PCRE2_SIZE* span = pcre2_get_ovector_pointer(match.get());
      if (!found(span)) return;
      from = span[1];
      options = span[0] == span[1] ? PCRE2_NOTEMPTY_ATSTART : 0;
    }
  }
};

Pattern::Pattern(std::string_view expression, Extent extent) : extent_(extent) {
  auto compiled = std::make_shared<Compiled>();
  compiled->expression = expression;
  std::uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  if (extent == Extent::whole) options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
  int code = 0;
  PCRE2_SIZE offset = 0;
  compiled->code.reset(
      pcre2_compile(units(expression), expression.size(), options, &code, &offset, nullptr));
  if (!compiled->code) {
    throw error("the pattern '{}' is malformed at character {}: {}", expression, offset,
                pcre_reason(code));
  }
  // The interpreter checks the rest of the text for each match, which is quadratic in `replace`.
  if (extent == Extent::anywhere) pcre2_jit_compile(compiled->code.get(), PCRE2_JIT_COMPLETE);
  compiled_ = std::move(compiled);
}

bool Pattern::matches(std::string_view text) const {
  bool matched = false;
  compiled_->scan(text, [&](const PCRE2_SIZE* span) {
    // To PCRE2, a byte that is not UTF-8 is an end of the text.
    matched = extent_ == Extent::anywhere || (span[0] == 0 && span[1] == text.size());
    return false;
  });
  return matched;
}

std::size_t Pattern::group_count() const {
  std::uint32_t count = 0;
  pcre2_pattern_info(compiled_->code.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

std::string Pattern::replace(std::string_view text, std::string_view replacement) const {
  return replace_by(text, [&](Groups /*groups*/) { return std::string(replacement); });
}

std::string Pattern::replace_by(std::string_view text,
                                FunctionRef<std::string(Groups)> replacement) const {
  std::string result;
  std::size_t copied = 0;
  std::vector<std::string_view> groups(1 + group_count());
  compiled_->scan(text, [&](const PCRE2_SIZE* span) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const PCRE2_SIZE begin = span[2 * i];
      groups[i] =
          begin == PCRE2_UNSET ? std::string_view() : text.substr(begin, span[2 * i + 1] - begin);
    }
    result.append(text.substr(copied, span[0] - copied)).append(replacement(groups));
    copied = span[1];
    return true;
  });
  return result.append(text.substr(copied));
}

}  // namespace assay::detail
