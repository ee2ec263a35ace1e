// Finding the calls in a source, and the one that a record means.
#include <algorithm>
#include <utility>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/source.hpp"
#include "tokens.hpp"

namespace assay::detail {
namespace {

/// Deeper calls are not looked for, which keeps hashing the arguments of each linear.
constexpr std::size_t deepest_nested_call = 16;

bool names_snapshot_macro(std::string_view word) {
  if (word.starts_with("ASSAY_")) word.remove_prefix(std::string_view("ASSAY_").size());
  return word == "EXPECT_SNAPSHOT" || word == "ASSERT_SNAPSHOT";
}

bool has_lone_carriage_return(std::string_view text) {
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at)) {
    if (text.substr(++at, 1) != "\n") return true;
  }
  return false;
}

class CallScanner {
 public:
  explicit CallScanner(std::string_view text) : text_(text) {
    start_line(0);
    Tokenizer tokens(text);
    bool after_hash = false;
    while (const std::optional<Token> token = tokens.next()) {
      if (after_hash && token->in_directive) {
        sets_lines = sets_lines || token->text == "line" || token->kind == Token::Kind::number;
      }
      after_hash = token->starts_directive;
      if (!token->in_directive) take(*token);
    }
  }

  std::vector<Call> calls;
  bool sets_lines = false;

 private:
  struct OpenCall {
    Call call;
    std::size_t depth;      ///< Of its own parentheses.
    std::size_t arguments;  ///< Where they start in `spelling_`.
  };

  void take(const Token& token) {
    const bool after_name = std::exchange(named_, false);
    if (token.kind == Token::Kind::unclosed_literal) open_.clear();  // That did not compile.
    if (token.is(')') && !open_.empty() && open_.back().depth == depth_) close_call(token);
    if (!open_.empty()) spelling_ += token.text;

    if (token.kind == Token::Kind::word && names_snapshot_macro(token.text)) {
      named_ = true;
      name_line_ = line_of(token);
      name_indent_ = indent_;
    } else if (token.is('(')) {
      ++depth_;
      if (after_name && open_.size() < deepest_nested_call) open_call();
    } else if (token.is(')') && depth_ > 0) {
      lowest_depth_ = std::min(lowest_depth_, --depth_);
      if (comma_depth_ > depth_) comma_depth_ = 0;
    } else if (token.is(',') && depth_ == lowest_depth_) {
      comma_depth_ = depth_;
    }

    if (!token.is_string()) {
      pieces_.clear();
      after_comma_ = token.is(',');
    } else if (after_comma_) {
      pieces_.push_back(token.text);
    }
    last_end_ = token.text.substr(token.text.size());
  }

  void open_call() {
    Call call;
    call.first_line = name_line_;
    call.indent = name_indent_;
    call.follows_previous = comma_depth_ == 0 && open_.empty();
    if (open_.empty()) spelling_.clear();
    open_.push_back({std::move(call), depth_, spelling_.size()});
  }

  void close_call(const Token& token) {
    Call& call = open_.back().call;
    call.last_line = line_of(token);
    call.arguments = fingerprint(std::string_view(spelling_).substr(open_.back().arguments));
    call.value_end = last_end_;
    call.pieces = pieces_;
    calls.push_back(std::move(call));
    open_.pop_back();
    lowest_depth_ = depth_;
    comma_depth_ = 0;
  }

  int line_of(const Token& token) {
    const auto offset = static_cast<std::size_t>(token.text.data() - text_.data());
    while (line_end_ < offset) start_line(line_end_ + 1);
    return line_;
  }

  void start_line(std::size_t start) {
    ++line_;
    line_end_ = text_.find('\n', start);
    indent_ = text_.substr(start, text_.find_first_not_of(" \t", start) - start);
  }

  std::string_view text_;
  int line_ = 0;
  std::size_t line_end_ = 0;
  std::string_view indent_;

  bool named_ = false;
  int name_line_ = 0;
  std::string_view name_indent_;
  std::vector<OpenCall> open_;
  std::string spelling_;
  bool after_comma_ = false;
  std::vector<std::string_view> pieces_;
  std::string_view last_end_;

  std::size_t depth_ = 0;
  /// Since the last call: the fewest open parentheses, and how many enclosed it and a later comma.
  std::size_t lowest_depth_ = 0;
  std::size_t comma_depth_ = 0;
};

}  // namespace

std::uint64_t fingerprint(std::string_view arguments) {
  std::string kept;
  for (const char c : arguments) {
    if (c > ' ' && c <= '~' && c != '\\') kept += c;
  }
  return stable_hash(kept);
}

std::string CallIdentity::to_text() const {
  return fmt::format("{}:{}:{}{}", reports_last_line ? "last" : "first", arguments, unit,
                     charset == Charset::ascii ? ":ascii" : "");
}

CallIdentity CallIdentity::from_text(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  const bool needs_ascii = parts.size() == 4 && parts[3] == "ascii";
  if ((parts.size() == 3 || needs_ascii) && (parts[0] == "first" || parts[0] == "last")) {
    const std::optional<std::uint64_t> arguments = parse_unsigned(parts[1]);
    const std::optional<std::uint64_t> unit = parse_unsigned(parts[2]);
    if (arguments && unit) {
      return {parts[0] == "last", *arguments, *unit, needs_ascii ? Charset::ascii : Charset::utf8};
    }
  }
  throw Error("the outcome does not say which call it is; run the test again");
}

Source::Source(std::string text) : text_(std::move(text)), is_utf8_(is_utf8(text_)) {
  CallScanner scanner(text_);
  calls_ = std::move(scanner.calls);
  for (std::size_t i = 0; i < calls_.size(); ++i) {
    by_first_line_.emplace(calls_[i].first_line, i);
    by_last_line_.emplace(calls_[i].last_line, i);
  }
  if (scanner.sets_lines) line_doubt_ = "a #line directive";
  if (has_lone_carriage_return(text_)) line_doubt_ = "a carriage return with no line feed after it";
}

std::vector<std::size_t> Source::find_calls(int line, const CallIdentity& identity,
                                            std::size_t runners) const {
  if (!line_doubt_.empty()) {
    throw error("the source has {}, so its line numbers cannot be trusted; remove that",
                line_doubt_);
  }
  std::vector<std::size_t> found;
  const auto& by_line = identity.reports_last_line ? by_last_line_ : by_first_line_;
  for (auto [at, end] = by_line.equal_range(line); at != end; ++at) {
    if (calls_[at->second].arguments == identity.arguments) found.push_back(at->second);
  }
  if (found.empty()) {
    throw Error(
        "that line does not hold the call that ran; if another macro writes it, edit it by hand, "
        "and if the code has moved, build and run the test again");
  }
  bool certain = found.size() == runners;
  for (std::size_t call = found.front() + 1; call <= found.back(); ++call) {
    certain = certain && calls_[call].follows_previous;
  }
  if (!certain) throw Error("equal calls share that line; give each a line of its own");
  return found;
}

}  // namespace assay::detail
