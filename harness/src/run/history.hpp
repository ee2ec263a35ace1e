// What earlier runs showed of which tests to start first. Only slow and failing tests are kept.
#pragma once

#include <map>
#include <set>
#include <string>

#include "assay/harness/run.hpp"

namespace assay::detail {

class History {
 public:
  explicit History(const Project& project);

  /// Last failures are highest, then the slow by their time; all others have 0.
  double priority(const std::string& test) const;
  bool has_failed(const std::string& test) const;
  /// Zero for one that is quick, or new.
  double duration_ms(const std::string& test) const;
  /// Notes these outcomes, and saves all. Failing to costs only the order of the next run.
  /// The tests that an interrupt has `cut_short` have not shown whether they fail.
  void update(const std::vector<Outcome>& outcomes, const std::set<std::string>& cut_short);

  friend void fields(Archive& archive, History& history);

 private:
  void read();

  std::string file_;
  std::map<std::string, double> priorities_;
};

}  // namespace assay::detail
