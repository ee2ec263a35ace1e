// The parts of a selection that are needed before the tests are listed, or after. Labels tell what
// to build. Rows and subtests are not known until their test runs, so their patterns go with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/base/pattern.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

/// -L, --exclude-label, and a preset's.
class LabelFilter {
 public:
  LabelFilter(const Filters& filters, const Preset& preset);

  bool takes_all() const { return wanted_.empty() && excluded_.empty(); }
  /// A test has the labels of its suite, and those among its own properties.
  bool takes(const std::vector<std::string>& of_suite, const std::vector<Record>& properties) const;

 private:
  std::vector<Pattern> wanted_;
  std::vector<Pattern> excluded_;
};

/// The patterns of --run that are left for the rows and subtests of the test `name`.
std::vector<std::string> levels_below(std::string_view name, const std::string& levels);

/// The patterns of --run that choose just `child` within `parent`. `above` are those that choose
/// `parent`, and empty when that is a whole test.
std::string levels_for_child(const Outcome& child, const Outcome& parent, std::string above);

/// Throws Error when a whole run has succeeded only because --run chose none of its tests' rows and
/// subtests. Only running them tells.
void require_some_below(const RunReport& report, const std::string& levels);

/// Throws Error when all are disabled.
void require_enabled(const std::vector<SelectedTest>& tests);

}  // namespace assay::detail
