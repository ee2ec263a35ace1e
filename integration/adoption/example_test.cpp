// The project in examples/, used as its README says.
#include <gmock/gmock.h>

#include "sample_project.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

SampleProject example() { return SampleProject::shared(files_in("examples")); }

TEST(Example, Passes) {
  const ToolRun run = example().assay({"run", "--json"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.test("Server.AnswersAndKeepsWhatItIsTold").status, detail::Status::passed);
  EXPECT_EQ(run.test("tests/transcripts/basics.t").status, detail::Status::passed);
}

TEST(Example, FailsWithADiffAfterAChangeUntilItIsUpdated) {
  SampleProject project = example();
  project.replace("src/tool_main.cpp", R"("pantry: " << reply)", R"("sorry: " << reply)");
  const Arguments selection = {"-L", "program_tests", "--output-on-failure"};
  const ToolRun changed = project.ctest(selection);
  EXPECT_NE(changed.status, 0);
  EXPECT_THAT(changed.out, HasSubstr("+  sorry: no such key: caviar"));

  project.build("update-snapshots").checked();
  EXPECT_THAT(project.read("tests/transcripts/mistakes.t"), HasSubstr("\n  sorry: no such key"));
  project.ctest(selection).checked();
}

}  // namespace
}  // namespace assay::samples
