// A property keeps the test's time limit in place of the supervisor, which would end the test with
// no input shown.
#pragma once

#include <chrono>
#include <optional>

#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"

namespace assay::detail {

/// All its times are scaled.
class TimeKeeper {
 public:
  using milliseconds = std::chrono::milliseconds;

  /// Unless it `takes_over`, the supervisor's limit stays, and this one only tells the time.
  explicit TimeKeeper(bool takes_over)
      : deadline_(current_deadline()), took_over_(takes_over && deadline_) {
    if (took_over_) set_timeout({});
  }
  /// What remains of the test gets the limit anew.
  ~TimeKeeper() {
    if (!took_over_) return;
    const milliseconds used = limit() - left();
    constexpr milliseconds unit(1'000'000);
    set_timeout((used + limit()) * unit.count() / scaled(unit).count());
  }
  TimeKeeper(const TimeKeeper&) = delete;
  TimeKeeper& operator=(const TimeKeeper&) = delete;

  /// Zero means none.
  milliseconds limit() const { return deadline_ ? deadline_->limit : milliseconds(); }
  milliseconds left() const {
    return deadline_ ? std::chrono::floor<milliseconds>(deadline_->at - Clock::now())
                     : milliseconds::max();
  }
  /// Whether it is time to report, which must be done before a limit that the supervisor keeps.
  bool is_up() const { return left() <= (took_over_ ? milliseconds() : limit() / 10); }

 private:
  std::optional<Deadline> deadline_;
  bool took_over_;
};

}  // namespace assay::detail
