// What the sample in launched/ must give, whichever launcher starts its tests.
#pragma once

#include "callers.hpp"

namespace assay::samples {

inline void expect_the_worst_copys_verdicts(Caller caller, SampleProject& project,
                                            const std::string& target) {
  const CallerRun run = run_with(caller, project, "^" + target);
  const std::string suite = target + ".Copies.";
  EXPECT_NE(run.status, 0);
  EXPECT_EQ(verdicts_of(run.report), (Verdicts{{suite + "BothPass", Status::passed},
                                               {suite + "BothSkip", Status::skipped},
                                               {suite + "OneSkipsAndOnePasses", Status::skipped},
                                               {suite + "OneFailsAndOneSkips", Status::failed},
                                               {suite + "OneFailsAndOnePasses", Status::failed}}))
      << run;
  EXPECT_THAT(first_message(run.report.test(suite + "OneFailsAndOneSkips")),
              testing::HasSubstr("is_first()"));
}

}  // namespace assay::samples
