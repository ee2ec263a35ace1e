// A property keeps the test's time limit in place of the supervisor, which would end the test with
// no input shown.
#pragma once

#include <chrono>
#include <optional>

#include "assay/trial/isolation.hpp"

namespace assay::detail {

/// All its times are scaled.
class TimeKeeper {
 public:
  using milliseconds = std::chrono::milliseconds;

  TimeKeeper() {
    if (deadline_) set_time_limit({});
  }
  /// For a test that has no limit, and is to keep to `limit` from now on.
  explicit TimeKeeper(milliseconds limit)
      : deadline_({Clock::now() + limit, limit}), is_own_(true) {}
  /// What remains of the test gets the limit anew.
  ~TimeKeeper() {
    if (deadline_ && !is_own_) set_time_limit(2 * limit() - left());
  }
  TimeKeeper(const TimeKeeper&) = delete;
  TimeKeeper& operator=(const TimeKeeper&) = delete;

  /// Zero means none.
  milliseconds limit() const { return deadline_ ? deadline_->limit : milliseconds(); }
  milliseconds left() const {
    return deadline_ ? std::chrono::floor<milliseconds>(deadline_->at - Clock::now())
                     : milliseconds::max();
  }
  bool is_up() const { return left() <= milliseconds(); }

 private:
  std::optional<Deadline> deadline_ = current_deadline();
  bool is_own_ = false;
};

}  // namespace assay::detail
