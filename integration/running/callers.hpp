// The two ways to run a test, behind one call, so that a rule is checked under both.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::detail {
inline void PrintTo(Status status, std::ostream* stream) { *stream << name_of(status); }
inline void PrintTo(FailureKind kind, std::ostream* stream) { *stream << name_of(kind); }
}  // namespace assay::detail

namespace assay::samples {

using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using Verdicts = std::map<std::string, Status>;

inline Verdicts verdicts_of(const ToolRun& json_run) {
  Verdicts verdicts;
  for (const Outcome& test : json_run.tests()) verdicts[test.name] = test.status;
  return verdicts;
}

/// What ctest itself said of each test, in lines such as "1/2 Test #7: A.B .....***Failed  0.01
/// sec".
inline Verdicts verdicts_of_ctest(const ToolRun& run) {
  static const detail::Pattern start(R"(^ *\d+/\d+ Test +#\d+: )");
  static const detail::Pattern end(R"( \.+[\w ]*(\*\*\*|   Passed).*$)");
  Verdicts verdicts;
  for (const std::string_view line : detail::lines(run.out)) {
    if (!start.matches(line)) continue;
    const auto says = [&](const char* word) { return line.find(word) != std::string_view::npos; };
    verdicts[end.replace(start.replace(line, ""), "")] = says(".   Passed")   ? Status::passed
                                                         : says("***Skipped") ? Status::skipped
                                                         : says("(Disabled)") ? Status::disabled
                                                                              : Status::failed;
  }
  return verdicts;
}

enum class Caller { ctest, assay };

/// A run of the tests that match a pattern. `report` is the JSON of their outcomes.
struct CallerRun : ToolRun {
  ToolRun report;
};

inline CallerRun run_with(Caller caller, SampleProject& project, const std::string& pattern,
                          const Context& context = {}) {
  if (caller == Caller::assay) {
    const ToolRun run = project.assay({"run", "--json", "-j2", "-R", pattern}, context);
    return {run, run};
  }
  const ToolRun run = project.ctest({"-j2", "--output-on-failure", "-R", pattern}, context);
  const ToolRun report = project.assay({"report", "--json", "-R", pattern});
  EXPECT_EQ(verdicts_of(report), verdicts_of_ctest(run)) << run;
  return {run, report};
}

/// A built sample whose tests are listed already.
inline SampleProject listed_sample(const std::string& folder, Arguments options = {}) {
  SampleProject project = SampleProject::shared(files_in(folder), std::move(options));
  project.assay({"list", "--no-build"}).checked();
  return project;
}

inline SampleProject endings_sample() { return listed_sample("integration/running/sample"); }

inline std::string first_message(const Outcome& outcome) {
  return outcome.failures.empty() ? "no failure" : outcome.failures[0].message;
}

/// The rest of the line that starts with "<key>=" in `output`.
inline std::string printed(const std::string& output, const std::string& key) {
  for (const std::string_view line : detail::lines(output)) {
    if (line.starts_with(key + "=")) return std::string(line.substr(key.size() + 1));
  }
  ADD_FAILURE() << "there is no " << key << " in:\n" << output;
  return {};
}

inline bool is_alive(const std::string& process_id) {
  const auto process = detail::os::process_info(std::stoi(process_id));
  return process && !process->zombie;
}

/// A sample's tests make their folders in this test's TMPDIR.
inline std::vector<std::string> folders_left() {
  return detail::os::list_folder(detail::os::temporary_root());
}

/// "<absolute path>:<number>" of the line of a sample's source that holds `text`.
inline std::string place_of(const SampleProject& project, const std::string& file,
                            const std::string& text) {
  const std::string source = project.read(file);
  const std::size_t lines_so_far = detail::split(source.substr(0, source.find(text)), '\n').size();
  return project.source(file) + ":" + std::to_string(lines_so_far);
}

}  // namespace assay::samples

/// A test whose body runs once for each `caller`.
#define TEST_CALLERS(suite, name)                                                               \
  void suite##_##name##_under(::assay::samples::Caller caller);                                 \
  TEST(suite, name##UnderCtest) { suite##_##name##_under(::assay::samples::Caller::ctest); }    \
  TEST(suite, name##UnderAssayRun) { suite##_##name##_under(::assay::samples::Caller::assay); } \
  void suite##_##name##_under(::assay::samples::Caller caller)
