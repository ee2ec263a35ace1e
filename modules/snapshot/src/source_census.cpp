#include "source_census.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "characters.hpp"
#include "tokens.hpp"

namespace assay::detail {
namespace {

bool has_part(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_named_as_source(std::string_view name) {
  constexpr std::array endings = {".c",   ".cc",  ".cpp", ".cxx", ".c++", ".C",   ".cppm",
                                  ".ixx", ".cu",  ".mm",  ".h",   ".hh",  ".hpp", ".hxx",
                                  ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def"};
  if (name.ends_with(".in")) name.remove_suffix(3);
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

bool is_macro_name(std::string_view word) {
  return std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

/// One pass over one source.
class CensusScan {
 public:
  CensusScan(std::string_view text, SourceCensus& census) : census_(census) {
    Tokenizer reader(text);
    while (const std::optional<Token> token = reader.next()) {
      opens_namespace_ = opens_namespace_ ||
                         (token->text == "assay" && text_at(tokens_.size() - 1) == "namespace");
      tokens_.push_back(*token);
    }
  }

  /// In code, a test whose name is pasted together stands for its whole suite.
  void find_names(bool is_code) {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const std::string name = declared_at(at);
      const bool is_suite_alone = text_at(at + 3) == "," && name == slug_stem(text_at(at + 2));
      if (!name.empty() && (is_code || !is_suite_alone)) census_.names_.insert(name);
    }
  }

  void find_checks() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (const std::optional<std::size_t> body = body_of_test_at(at)) {
        const std::size_t end = closing(*body);
        const auto [known, is_new] = census_.is_fixed_.try_emplace(declared_at(at));
        known->second = is_new && is_straight(*body, end);
        for (; at < end; ++at) {
          if (is_run_of_trials(at)) census_.trial_runners_.insert(known->first);
        }
      } else if (is_run_of_trials(at)) {
        census_.has_running_helper_ = true;
      } else if (is_file_check(at)) {
        census_.has_checking_helper_ = true;
      }
    }
  }

  void find_mentions() {
    for (const Token& token : tokens_) {
      if (token.kind != Token::Kind::string) continue;
      for (const std::string_view part : split(unquoted(token.text), '/')) {
        census_.path_parts_.emplace(part);
      }
    }
  }

 private:
  static std::string_view unquoted(std::string_view text) {
    return text.substr(1, text.size() - 2);
  }
  std::string_view text_at(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }
  bool is_kind(std::size_t at, Token::Kind kind) const {
    return at < tokens_.size() && tokens_[at].kind == kind;
  }
  bool is_file_check(std::size_t at) const { return text_at(at).ends_with("_SNAPSHOT_FILE"); }

  bool is_run_of_trials(std::size_t at) const {
    return text_at(at) == "run" && (opens_namespace_ || text_at(at - 3) == "assay");
  }

  /// 1 for an opening bracket of any kind, and -1 for a closing one.
  int nesting_at(std::size_t at) const {
    const Token& token = tokens_[at];
    if (token.is('(') || token.is('{') || token.is('[')) return 1;
    return token.is(')') || token.is('}') || token.is(']') ? -1 : 0;
  }

  /// The bracket that closes the one at `at`, or the end.
  std::size_t closing(std::size_t at) const {
    for (int depth = 0; at < tokens_.size(); ++at) {
      if ((depth += nesting_at(at)) == 0) break;
    }
    return at;
  }

  /// The slug of what a call at `at` may declare, from its first two arguments; else empty.
  std::string declared_at(std::size_t at) const {
    if (!is_kind(at, Token::Kind::word) || text_at(at + 1) != "(") return {};
    const std::string_view callee = text_at(at);
    if (callee == "test" || callee == "suite" || callee == "property" || callee == "RegisterTest") {
      return is_kind(at + 2, Token::Kind::string) ? slug_stem(unquoted(text_at(at + 2))) : "";
    }
    if (!is_macro_name(callee) || has_part(callee, "TEST_SUITE") || has_part(callee, "TEST_CASE_P"))
      return {};
    if (!has_part(callee, "TEST") && text_at(closing(at + 1) + 1) != "{") return {};
    std::vector<std::string> words;
    for (at += 2; words.size() < 2; at += 2) {
      const bool is_name = is_kind(at, Token::Kind::word) || is_kind(at, Token::Kind::number);
      if (!is_name || (text_at(at + 1) != "," && text_at(at + 1) != ")")) break;
      words.emplace_back(text_at(at));
      // In a macro's definition, the second is likely a parameter.
      if (text_at(at + 1) == ")" || tokens_[at].in_directive) break;
    }
    return slug_stem(join(words, "."));
  }

  /// Only Assay's and GoogleTest's own macros are known to run just their body.
  std::optional<std::size_t> body_of_test_at(std::size_t at) const {
    const std::string_view callee = text_at(at);
    const bool is_test = callee == "TEST" || callee.starts_with("TEST_") ||
                         callee.starts_with("TYPED_TEST") || callee.starts_with("ASSAY_TEST_");
    if (!is_test || tokens_[at].in_directive || declared_at(at).empty()) return std::nullopt;
    const std::size_t body = closing(at + 1) + 1;
    return text_at(body) == "{" ? std::optional(body) : std::nullopt;
  }

  /// Whether every check of a file is a statement of the body itself, and none can be passed by.
  bool is_straight(std::size_t body, std::size_t end) const {
    int depth = 0;
    for (std::size_t at = body + 1; at < end; ++at) {
      depth += nesting_at(at);
      const std::string_view word = text_at(at);
      if (tokens_[at].in_directive || word == "return" || word == "goto") return false;
      if (!is_file_check(at)) continue;
      const Token& before = tokens_[at - 1];
      const bool is_statement = before.is(';') || before.is('{') || before.is('}');
      if (depth != 0 || !is_statement || !has_fixed_name(at + 1)) return false;
    }
    return end < tokens_.size();
  }

  /// Whether the arguments that open at `at` are one, or end in a string.
  bool has_fixed_name(std::size_t at) const {
    const std::size_t end = closing(at);
    if (text_at(end - 2) == "," && is_kind(end - 1, Token::Kind::string)) return true;
    for (int depth = 0; at < end; ++at) {
      if ((depth += nesting_at(at)) == 1 && tokens_[at].is(',')) return false;
    }
    return true;
  }

  SourceCensus& census_;
  std::vector<Token> tokens_;
  bool opens_namespace_ = false;
};

void SourceCensus::add_folder(const std::string& folder) {
  if (!seen_.insert(os::real_path(folder)).second) return;
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (name.starts_with('.')) continue;
    if (!os::is_folder(path)) {
      if (is_named_as_source(name)) add_file(path);
    } else if (os::exists(path + "/CMakeLists.txt") ||
               (!os::exists(path + "/CMakeCache.txt") && os::exists(path + "/."))) {
      add_folder(path);
    }
  }
}

void SourceCensus::add_file(const std::string& path) {
  if (!os::is_regular_file(path) || !seen_.insert(os::real_path(path)).second) return;
  add_text(os::read_file(path));
}

void SourceCensus::add_text(std::string_view text) {
  // A copy of Assay among the sources defines the checks, and makes none.
  if (has_part(text, "#define ASSAY_DETAIL_FILE(")) return;
  CensusScan code(text, *this);
  code.find_names(true);
  code.find_checks();
  code.find_mentions();
  const std::string uncommented = replace_all(replace_all(text, "//", "  "), "/*", "  ");
  CensusScan(uncommented, *this).find_names(false);
}

// GoogleTest makes a class Suite_Name_Test, whose mangled name has its length before it.
void SourceCensus::add_executable(const std::string& path) {
  constexpr std::string_view ending = "_Test";
  if (!seen_.insert(path).second) return;
  const std::string program = os::read_file_if_present(path).value_or("");
  for (std::size_t at = 0; (at = program.find(ending, at + 1)) != std::string::npos;) {
    for (std::size_t start = at; start > 0; --start) {
      if (!is_letter_or_digit(program[start - 1]) && program[start - 1] != '_') break;
      const std::string_view name = std::string_view(program).substr(start, at - start);
      const std::string length = std::to_string(name.size() + ending.size());
      if (has_part(name, "_") && std::string_view(program).substr(0, start).ends_with(length)) {
        names_.insert(slug_stem(name));
      }
    }
  }
}

bool SourceCensus::checks_fixed_files(const std::string& test_slug) const {
  const auto found = is_fixed_.find(test_slug);
  return found != is_fixed_.end() && found->second && !has_checking_helper_;
}

}  // namespace assay::detail
