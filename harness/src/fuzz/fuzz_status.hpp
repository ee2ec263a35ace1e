// Shows how fuzzing is going: on a terminal a table that is drawn again and again, and elsewhere a
// line now and then.
#pragma once

#include <string>
#include <vector>

#include "../report/console.hpp"
#include "assay/fuzz/turn.hpp"
#include "assay/harness/run_report.hpp"

namespace assay::detail {

struct PropertyStatus {
  std::string name;
  TurnAccount account = {};  ///< Of all its turns, the running ones too.
  std::size_t failures = 0;
  std::size_t jobs = 0;  ///< That are on it now.
};

class FuzzStatus final : public RunObserver {
 public:
  explicit FuzzStatus(Console console);

  void notice(const std::string& text) override;
  /// A line that stays.
  void say(const std::string& line);
  void say_failed(const std::string& name, const Failure& failure);
  /// Whether `show` has something to do.
  bool is_due(double seconds) const { return seconds >= next_seconds_; }
  void show(std::vector<PropertyStatus> properties, double seconds, double total_seconds);

 private:
  Console console_;
  bool is_live_;
  LiveLines table_;
  double next_seconds_;
};

}  // namespace assay::detail
