#include "assay/supervisor/limits.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

void LimitStack::pop(Clock::time_point now) {
  if (levels_.size() == 1) return;
  const Level ended = levels_.back();
  levels_.pop_back();
  if (!ended.limit) return;
  for (Level& level : levels_) level.start += now - ended.start;
}

std::optional<Deadline> LimitStack::deadline() const {
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    if (const auto limit = level->limit) {
      if (limit->count() <= 0) break;
      return Deadline{level->start + *limit, *limit};
    }
  }
  return std::nullopt;
}

Failure timeout_failure(std::chrono::milliseconds limit) {
  return {.kind = FailureKind::timeout,
          .message = fmt::format("timeout: exceeded {} ms", limit.count())};
}

std::chrono::milliseconds scale_limit(std::chrono::milliseconds limit,
                                      const std::optional<std::string>& scale) {
  double factor = 1;
  if (scale && !scale->empty()) {
    factor = parse_real(*scale).value_or(0);
    if (factor <= 0) throw error("ASSAY_TIMEOUT_SCALE is '{}', not a positive number", *scale);
  }
  return as_time_limit(limit * factor);
}

}  // namespace assay::detail
