#include "verdicts.hpp"

#include <gmock/gmock.h>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::samples {
namespace {

using detail::Status;

constexpr std::size_t tests_in_suite = 25;

Status right_verdict(const std::string& name, const Truth& truth) {
  if (name.starts_with("Skips.")) return Status::skipped;
  const bool passes = name.starts_with("Flips.") ? truth.flip_passes : name.starts_with("Passes.");
  return passes ? Status::passed : Status::failed;
}

Verdicts verdicts_in_ctest_lines(const std::string& text) {
  static const detail::Pattern result_line(R"(Test +#\d+: \S+ \.+.* sec$)");
  Verdicts verdicts;
  for (const std::string_view line : detail::lines(text)) {
    if (!result_line.matches(line)) continue;
    const std::string_view rest = line.substr(line.find(": ") + 2);
    const auto has = [&](std::string_view word) { return rest.find(word) != rest.npos; };
    verdicts[std::string(rest.substr(0, rest.find(' ')))] = has(" Passed ")     ? Status::passed
                                                            : has("***Skipped") ? Status::skipped
                                                                                : Status::failed;
  }
  return verdicts;
}

}  // namespace

Verdicts verdicts_of(const ToolRun& run) {
  if (!run.out.starts_with('{')) return verdicts_in_ctest_lines(run.out);
  Verdicts verdicts;
  if (!run.out.ends_with("}\n")) return verdicts;  // Killed while it printed.
  for (const detail::Outcome& test : run.tests()) verdicts[test.name] = test.status;
  return verdicts;
}

void expect_exact(const Verdicts& verdicts, const Truth& truth) {
  EXPECT_EQ(verdicts.size(), tests_in_suite);
  for (const auto& [name, status] : verdicts) {
    EXPECT_EQ(name_of(status), name_of(right_verdict(name, truth))) << name;
  }
}

void expect_no_false_pass(const Verdicts& verdicts, const Truth& truth) {
  for (const auto& [name, status] : verdicts) {
    if (is_bad(status)) continue;
    EXPECT_EQ(name_of(status), name_of(right_verdict(name, truth))) << name;
    EXPECT_TRUE(status != Status::passed || detail::os::exists(truth.ledger + "/" + name))
        << name << " is shown as passed, but did not reach its end in this run";
  }
}

void expect_failures_stay_failures(const Verdicts& verdicts) {
  for (const auto& [name, status] : verdicts) {
    EXPECT_TRUE(is_bad(status) || !name.starts_with("Fails.")) << name << " is " << name_of(status);
  }
}

}  // namespace assay::samples
