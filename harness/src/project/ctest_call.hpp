// What the ctest that is reading the tests was asked to do. Only its command line tells. Nothing is
// concluded about its selection unless every word there is understood.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/pattern.hpp"

namespace assay::detail {

/// The options -R, -E, -L and -LE, with patterns that mean the same to CMake and to Pattern.
class CTestSelection {
 public:
  /// False for a pattern that may not, or a second one where CTest has its own rule for that.
  bool add(std::string_view option, const std::string& pattern);

  /// Whether -R lets this test in.
  bool names(std::string_view name) const;
  /// Whether -L and -LE do.
  bool takes_labels(const std::vector<std::string>& labels) const;
  bool takes(std::string_view name, const std::vector<std::string>& labels) const;
  bool uses_labels() const { return !labels_.empty() || excluded_label_; }
  /// The pattern of -R; empty when there is none.
  const std::string& name_pattern() const { return name_pattern_; }

 private:
  std::optional<Pattern> include_;
  std::optional<Pattern> exclude_;
  std::vector<Pattern> labels_;
  std::optional<Pattern> excluded_label_;
  std::string name_pattern_;
};

struct CTestCall {
  bool only_lists = false;
  /// It prints names and nothing else of the tests.
  bool only_names = false;
  bool checks_memory = false;
  bool reruns_failed = false;
  /// It was told what to do when no test is selected.
  bool has_rule_for_no_tests = false;
  std::uint64_t jobs = 0;  ///< Zero when it was given no number.
  /// Takes every test that ctest may run: all of them, unless the call is understood.
  CTestSelection selection;
  /// Whether it takes just those.
  bool is_selection_exact = false;
  /// The options that may select tests, with their values, for another ctest. Nothing when a script
  /// or the last run's failures do the selecting.
  std::optional<std::vector<std::string>> selecting_words;
};
/// `words` starts with the program.
CTestCall parse_ctest_call(const std::vector<std::string>& words);

}  // namespace assay::detail
