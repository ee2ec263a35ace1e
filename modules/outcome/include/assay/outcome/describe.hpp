// Outcomes as plain text for people, in the form that editors turn into markers.
#pragma once

#include <string>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// "/abs/file:12: error: summary", then the rest indented: values, diff and stack.
std::string describe(const Failure& failure);
/// The same, from the summary on.
std::string describe_without_place(const Failure& failure);
/// The share of cases under each label, a line each, commonest first; then the notices.
std::string describe_property(const PropertyRecord& property);
/// Of a test that has passed them.
std::string describe_schedules(const ScheduleRecord& schedules);

}  // namespace assay::detail
