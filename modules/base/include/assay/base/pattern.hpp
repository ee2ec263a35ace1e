// Every pattern that a user writes. It is PCRE2, since users expect \d, and std::regex overflows
// its stack on long text.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"

namespace assay::detail {

/// A Perl-compatible regular expression over UTF-8; bytes that are not UTF-8 match nothing.
/// Copies are cheap, and all members are safe to call from several threads.
class Pattern {
 public:
  enum class Extent { anywhere, whole };

  /// Throws Error, naming the place, when `expression` is malformed.
  explicit Pattern(std::string_view expression, Extent extent = Extent::anywhere);

  bool matches(std::string_view text) const;
  /// Replaces every match. `replacement` is plain text.
  std::string replace(std::string_view text, std::string_view replacement) const;
  /// The whole match, and then each group. They point into the text, unless they took no part.
  using Groups = std::span<const std::string_view>;
  std::string replace_by(std::string_view text, FunctionRef<std::string(Groups)> replacement) const;
  std::size_t group_count() const;

  /// An expression that matches just `text`, here and in CTest's `-R`.
  static std::string escape(std::string_view text);

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
  Extent extent_;
};

}  // namespace assay::detail
