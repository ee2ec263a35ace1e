#include "assay/outcome/describe.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

std::string describe(const Failure& failure) {
  const std::string place =
      failure.file.empty() ? "" : fmt::format("{}:{}: ", failure.file, std::max(failure.line, 1));
  return place + "error: " + describe_without_place(failure);
}

std::string describe_without_place(const Failure& failure) {
  const std::string_view message = failure.message;
  const std::size_t summary_end = std::min(message.find('\n'), message.size());
  const auto shows = [&](const std::string& value) {
    return message.find(" " + value, summary_end) != std::string_view::npos;
  };
  std::string text = fmt::format("{}\n", message.substr(0, summary_end));
  text += indent(message.substr(std::min(summary_end + 1, message.size())), "  ");
  // Snapshots with no diff differ only in what their message names, and would look the same.
  if (!failure.diff.empty()) {
    text += indent(failure.diff, "  ");
  } else if (failure.kind != FailureKind::snapshot && failure.expected && failure.actual &&
             !(shows(*failure.expected) && shows(*failure.actual))) {
    text += fmt::format("  expected: {}\n    actual: {}\n", *failure.expected, *failure.actual);
  }
  if (!failure.stack.empty()) text += "  stack:\n" + indent(join(failure.stack, "\n"), "    ");
  return text;
}

std::string describe_schedules(const ScheduleRecord& schedules) {
  return counted(static_cast<std::uint64_t>(schedules.count), "schedule") +
         (schedules.ran_out_of_time ? ", as many as its time allowed" : "");
}

std::string describe_property(const PropertyRecord& property) {
  std::vector<std::pair<std::string, std::int64_t>> labels(property.labels.begin(),
                                                           property.labels.end());
  std::ranges::stable_sort(labels,
                           [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text;
  for (const auto& [label, count] : labels) {
    const auto cases = static_cast<double>(std::max<std::int64_t>(property.cases, 1));
    text += fmt::format("{:5.1f}% {}\n", 100 * static_cast<double>(count) / cases, label);
  }
  return text + property.notices;
}

}  // namespace assay::detail
