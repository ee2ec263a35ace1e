// GoogleTest's own programs, unchanged, as real input: each test must get the verdict that
// GoogleTest gives it when it runs alone.
#pragma once

#include "../running/callers.hpp"
#include "assay/system/files.hpp"

namespace assay::samples {

/// Starts the program once for each of its tests, with nothing of Assay's in between.
inline Verdicts verdicts_alone(const SampleProject& project, const std::string& program) {
  const std::string executable = project.executable(program);
  Verdicts verdicts;
  std::string suite;
  const ToolRun listing = run_tool({executable, "--gtest_list_tests"});
  for (const std::string_view line : detail::lines(listing.out)) {
    const std::string word(detail::split(detail::trim(line), ' ').front());
    if (!line.starts_with("  ")) {
      suite = word;
      continue;
    }
    const detail::os::TemporaryFolder folder(detail::os::temporary_root());
    const std::string file = folder.path() + "/result.xml";
    const ToolRun run =
        run_tool({executable, "--gtest_filter=" + suite + word},
                 {.env = {"TEST_TMPDIR=" + folder.path(), "XML_OUTPUT_FILE=" + file},
                  .cwd = project.binary()});
    const std::string xml = detail::os::read_file_if_present(file).value_or("<failure");
    const auto has = [&](const char* part) { return xml.find(part) != std::string::npos; };
    verdicts[suite + word] = run.status != 0 || has("<failure") ? Status::failed
                             : has("status=\"notrun\"")         ? Status::disabled
                             : has("result=\"skipped\"")        ? Status::skipped
                                                                : Status::passed;
  }
  return verdicts;
}

/// Each program's tests have "<program>/" before their names. Gives the verdicts.
inline Verdicts expect_verdicts_as_alone(SampleProject& project, const Arguments& programs) {
  Verdicts expected;
  for (const std::string& program : programs) {
    for (const auto& [name, status] : verdicts_alone(project, program)) {
      expected[program + "/" + name] = status;
    }
  }
  for (const Caller caller : {Caller::ctest, Caller::assay}) {
    SCOPED_TRACE(caller == Caller::ctest ? "under ctest" : "under assay run");
    Verdicts got = verdicts_of(run_with(caller, project, ".").report);
    EXPECT_EQ(got.size(), expected.size());
    for (const auto& [name, status] : expected) {
      EXPECT_EQ(got.try_emplace(name, Status::stale).first->second, status) << name;
    }
  }
  return expected;
}

}  // namespace assay::samples
