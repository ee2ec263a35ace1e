#include "callers.hpp"

namespace assay::samples {
namespace {

TEST(Valgrind, FindsALeakUnderBothCallers) {
  if (toolchain().flags.find("-fsanitize") != std::string::npos) {
    GTEST_SKIP() << "Valgrind cannot run a sanitized program";
  }
  Files files = files_in("integration/running/instrumented");
  files["CMakeLists.txt"] = R"(
    include(CTest)
    assay_add_unit_tests(memory SOURCES memory.cpp covered.cpp)
    add_test(NAME Plain COMMAND printenv PASSES))";
  SampleProject project = SampleProject::shared(files);

  const ToolRun run = project.assay({"run", "--json", "-R", "Well|Leaks", "--wrapper",
                                     "valgrind -q --leak-check=full --error-exitcode=9"});
  EXPECT_EQ(verdicts_of(run),
            (Verdicts{{"Memory.IsUsedWell", Status::passed}, {"Memory.Leaks", Status::failed}}))
      << run;
  EXPECT_THAT(run.test("Memory.Leaks").output, testing::HasSubstr("definitely lost"));

  const ToolRun clean = project.ctest({"-T", "memcheck", "-R", "Well"});
  EXPECT_EQ(clean.status, 0) << clean;
  EXPECT_THAT(clean.out, testing::Not(testing::HasSubstr("Defects")));
  EXPECT_THAT(project.ctest({"-T", "memcheck", "-R", "Leaks"}).out,
              testing::HasSubstr("Memory Leak - 1"));

  // The result of a plain test is only in CTest's log, which has another name under memcheck.
  project.ctest({"-R", "Plain"}, {.env = {"PASSES=1"}}).checked();
  EXPECT_EQ(project.outcome("Plain").status, Status::passed);
  project.ctest({"-T", "memcheck", "-R", "Plain"});
  EXPECT_EQ(project.outcome("Plain").status, Status::failed);
}

TEST_CALLERS(LlvmCov, CountsEachTestOnce) {
  if (!toolchain().flags.empty()) GTEST_SKIP() << "this build's flags may be for another compiler";
  Files files = files_in("integration/running/instrumented");
  files["CMakeLists.txt"] = R"(
    assay_add_unit_tests(covered SOURCES memory.cpp covered.cpp LIBRARIES -fprofile-instr-generate)
    target_compile_options(covered PRIVATE -fprofile-instr-generate -fcoverage-mapping))";
  SampleProject project = SampleProject::shared(files, {"-DCMAKE_CXX_COMPILER=clang++-16"});
  run_with(caller, project, "Covers",
           {.env = {"LLVM_PROFILE_FILE=" + project.source("profiles/%p.profraw")}});
  const std::string merged = project.source("merged.profdata");
  run_tool({"llvm-profdata-16", "merge", "-o", merged, project.source("profiles")}).checked();
  const ToolRun counts = run_tool({"llvm-cov-16", "show", project.executable("covered"),
                                   "-instr-profile=" + merged, project.source("covered.cpp")});
  EXPECT_THAT(counts.out, testing::ContainsRegex(" 3\\|  return sum")) << counts;
}

}  // namespace
}  // namespace assay::samples
