// Finding inline snapshots in a source file, and giving them new literals. All of it is pure: text
// goes in and text comes out. Where there is any doubt which call is meant, it refuses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assay/snapshot/literal.hpp"

namespace assay::detail {

/// A hash of a call's arguments that is the same from the source as from the `#` operator.
std::uint64_t fingerprint(std::string_view arguments);

/// What a running call knows of itself, beside its line. It is SnapshotRecord::call.
struct CallIdentity {
  bool reports_last_line = false;   ///< Clang's __LINE__ is a call's last line, GCC's its first.
  std::uint64_t arguments = 0;      ///< Their fingerprint.
  std::uint64_t unit = 0;           ///< A hash of the translation unit's name.
  Charset charset = Charset::utf8;  ///< What its compiler passes on unchanged.

  std::string to_text() const;
  /// Throws Error for other text.
  static CallIdentity from_text(std::string_view text);
};

struct Call {
  int first_line = 0;
  int last_line = 0;
  std::uint64_t arguments = 0;  ///< Their fingerprint.
  std::string_view indent;      ///< Of its first line.
  std::string_view value_end;   ///< Empty, and placed after the last argument.
  /// The adjacent string literals that are its last argument, unless that is also its first.
  std::vector<std::string_view> pieces;
  /// Whether the preprocessor surely reaches it right after the call before it. An outer macro may
  /// take its arguments in any order, so that fails across a comma.
  bool follows_previous = false;
};

struct LiteralEdit {
  std::size_t call;
  std::string literal;
};

class Source {
 public:
  explicit Source(std::string text);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& text() const { return text_; }
  /// In the order in which they end, which is the order of their __COUNTER__ values.
  const std::vector<Call>& calls() const { return calls_; }

  /// The calls that gave `line` and `identity`, in their order. `runners` is how many distinct
  /// __COUNTER__ values were seen with those. Throws Error with the reason for any doubt.
  std::vector<std::size_t> find_calls(int line, const CallIdentity& identity,
                                      std::size_t runners) const;

  /// The literal for `value` in the style of the file at `call`.
  std::string literal_for(std::size_t call, std::string_view value,
                          Charset charset = Charset::utf8) const;
  /// The literal that `call` has, as it is written; empty when it has none.
  std::string_view literal_of(std::size_t call) const;
  /// Whether the two differ in nothing but their snapshots' literals.
  bool same_code_as(const Source& other) const;

  /// The text with these literals in place, and no other byte changed. One edit a call.
  std::string rewrite(const std::vector<LiteralEdit>& edits) const;

 private:
  /// The text with an empty literal in every call.
  std::string code() const;
  std::size_t offset_of(std::string_view part) const;

  std::string text_;
  bool is_utf8_;
  std::vector<Call> calls_;
  std::multimap<int, std::size_t> by_first_line_;
  std::multimap<int, std::size_t> by_last_line_;
  std::string_view line_doubt_;  ///< Why compilers' line numbers may not be ours, or empty.
};

}  // namespace assay::detail
