#include "python_pattern.hpp"

#include <algorithm>
#include <utility>

#include "assay/base/format.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

class PatternTranslator {
 public:
  explicit PatternTranslator(std::string_view python) : rest_(python) {}

  std::string translate() && {
    while (!rest_.empty()) {
      const bool after_repeat = std::exchange(after_repeat_, false);
      if (const std::size_t size = repeat_length(); size > 0) {
        if (after_repeat) refuse(size);
        add_repeat(size);
      } else if (rest_.starts_with('[')) {
        add_set();
      } else if (rest_.starts_with("(?#") && rest_.find(')') != std::string_view::npos) {
        copy(rest_.find(')') + 1);
      } else {
        if (rest_.starts_with("(?")) add_group_start();
        add_character("AbBZ");
      }
    }
    return std::move(pattern_);
  }

 private:
  [[noreturn]] void refuse(std::size_t size) const {
    throw error("a (re) is a regular expression of Python's, which cannot have `{}` there",
                rest_.substr(0, size));
  }

  void copy(std::size_t size) { replace(size, rest_.substr(0, size)); }
  void replace(std::size_t size, std::string_view with) {
    pattern_ += with;
    rest_.remove_prefix(std::min(size, rest_.size()));
  }

  std::size_t repeat_length() const {
    if (rest_.find_first_of("*+?") == 0) return 1;
    if (!rest_.starts_with('{')) return 0;
    std::size_t end = rest_.find_first_not_of(decimal_digits, 1);
    if (end < rest_.size() && rest_[end] == ',') {
      end = rest_.find_first_not_of(decimal_digits, end + 1);
    }
    return end > 1 && end < rest_.size() && rest_[end] == '}' ? end + 1 : 0;
  }

  void add_repeat(std::size_t size) {
    if (pattern_.ends_with("(") && !pattern_.ends_with("\\(")) refuse(size);
    const bool lacks_lower_bound = rest_.starts_with("{,");
    replace(1, lacks_lower_bound ? "{0" : rest_.substr(0, 1));
    copy(size - 1);
    if (rest_.starts_with('?') || rest_.starts_with('+')) copy(1);
    after_repeat_ = true;
  }

  /// Python has no classes such as `[:digit:]`, so a bracket in a set is just a bracket.
  void add_set() {
    copy(rest_.starts_with("[^") ? 2 : 1);
    for (bool first = true; !rest_.empty() && (first || !rest_.starts_with(']')); first = false) {
      if (rest_.find_first_of("[:.=") == 0) pattern_ += '\\';
      add_character("b");
    }
    copy(1);
  }

  /// Leaves the character that says which kind of group it is.
  void add_group_start() {
    const std::string_view kind = rest_.substr(2);
    const std::string_view after_flags =
        kind.substr(std::min(kind.size(), kind.find_first_not_of("aimsx-")));
    constexpr std::string_view kinds[] = {"=", "!", ">", "(", "<=", "<!", "P<", "P="};
    const auto is_kind = [&](std::string_view start) { return kind.starts_with(start); };
    if (!after_flags.starts_with(':') && std::ranges::none_of(kinds, is_kind)) refuse(4);
    std::string flags(after_flags.starts_with(':') ? kind.substr(0, kind.find(':')) : "");
    const std::size_t size = 2 + flags.size();
    std::erase(flags, 'a');  // All that is matched is ASCII.
    replace(size, "(?" + flags);
  }

  /// `anchors` are the letters that may follow a backslash here, beside those that always may.
  void add_character(std::string_view anchors) {
    const std::size_t size = rest_.size() > 1 && rest_[0] == '\\' ? 2 : 1;
    const char last = rest_[size - 1];
    const bool is_letter = (last >= 'a' && last <= 'z') || (last >= 'A' && last <= 'Z');
    if (const auto byte = static_cast<unsigned char>(last); byte >= 0x80) {
      replace(size, fmt::format("\\x{:x}", byte));
    } else if (size == 2 && is_letter) {
      add_letter_escape(last, anchors);
    } else {
      copy(size);
    }
  }

  void add_letter_escape(char letter, std::string_view anchors) {
    if (letter == 'x') {
      if (rest_.size() < 4 || rest_.find_first_not_of("0123456789abcdefABCDEF", 2) < 4) refuse(3);
    } else if (std::string("dDsSwWafnrtv").append(anchors).find(letter) == std::string::npos) {
      refuse(2);
    }
    replace(2, letter == 'Z' ? "\\z" : letter == 'v' ? "\\x0b" : rest_.substr(0, 2));
  }

  std::string_view rest_;
  std::string pattern_;
  bool after_repeat_ = false;
};

}  // namespace

std::string translate_python_pattern(std::string_view python) {
  return PatternTranslator(python).translate();
}

}  // namespace assay::detail
