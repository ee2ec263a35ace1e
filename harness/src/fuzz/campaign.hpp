// One run of `assay fuzz`: gives the jobs turns of the properties until the time is up, and tries
// each new regression in the user's own build.
#pragma once

#include "../instrumented/instrumented_build.hpp"
#include "fuzz_status.hpp"

namespace assay::detail {

struct CampaignPlan {
  const Project& project;                   ///< The user's own.
  const std::vector<SelectedTest>& chosen;  ///< Properties in that.
  const InstrumentedBuild& instrumented;
  const RunOptions& options;
  double seconds;
  std::string corpus_folder;
  /// What follows `assay fuzz` in a command that does the same again, less its filters.
  std::vector<std::string> arguments;
};

/// An outcome for each of `chosen`, and then one for each fixture that they needed.
RunReport run_campaign(const CampaignPlan& plan, FuzzStatus& status);

}  // namespace assay::detail
