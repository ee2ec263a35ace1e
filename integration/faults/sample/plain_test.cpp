// Declared without FAULT_HOOKS.
#include <assay/fakes.hpp>
#include <assay/faults.hpp>
#include <assay/http.hpp>

TEST(NoHooks, EachFunctionFailsTheTest) {
  const auto unavailable = assay::FaultError::unavailable;
  EXPECT_EQ(assay::fail_allocations_after(0), unavailable);
  EXPECT_EQ(assay::restore_allocations(), unavailable);
  EXPECT_EQ(assay::fail_files_after(0, EIO), unavailable);
  EXPECT_EQ(assay::restore_files(), unavailable);
  EXPECT_EQ(assay::with_failing_allocations(0, [] {}), unavailable);
  EXPECT_EQ(assay::with_failing_files(0, EIO, [] {}), unavailable);
  EXPECT_EQ(assay::sweep_allocations([] {}).error, unavailable);
  EXPECT_EQ(assay::sweep_files(EIO, [] {}).error, unavailable);
}

TEST(NoHooks, AskingFailsNothing) { EXPECT_FALSE(assay::fault_hooks_available()); }

TEST(Http, IsATargetOfThePackage) { EXPECT_NE(assay::ScriptedHttp().port(), 0); }

assay::ScriptedProcess outliving_tool("tool");

TEST(Outliving, AFakeKeepsAnUnusedReply) { outliving_tool.reply({}); }
