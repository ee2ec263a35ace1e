// Sanitizers and coverage need each test's process to end as it would without Assay.
#include "assay/system/files.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;

TEST_CALLERS(Sanitizers, FailJustTheTestThatTheyReport) {
  SampleProject project = listed_sample("integration/running/instrumented");
  const ToolRun report =
      run_with(caller, project, "Memory", {.env = {"ASAN_OPTIONS=detect_leaks=1"}}).report;
  EXPECT_EQ(report.test("Memory.IsUsedWell").status, Status::passed);
  for (const auto& [name, said] : {std::pair{"Memory.Leaks", "40 byte(s) leaked"},
                                   {"Memory.IsOverrun", "heap-buffer-overflow"},
                                   {"Memory.HoldsAnOverflow", "signed integer overflow"}}) {
    EXPECT_EQ(report.test(name).status, Status::failed) << name;
    EXPECT_THAT(report.test(name).output, testing::HasSubstr(said));
  }
}

TEST_CALLERS(Coverage, CountsEachTestOnce) {
  if (toolchain().compiler.find("clang") != std::string::npos) {
    GTEST_SKIP() << "gcov reads only GCC's files";
  }
  SampleProject project = listed_sample("integration/running/instrumented");
  const std::string object = os::read_file(project.binary("object"));
  os::remove_file(object.substr(0, object.rfind('.')) + ".gcda");
  run_with(caller, project, "Covers");
  const ToolRun counts = run_tool({"gcov", "--stdout", object});
  EXPECT_THAT(counts.out, testing::ContainsRegex(" 3: +3:  return sum")) << counts;
}

}  // namespace
}  // namespace assay::samples
