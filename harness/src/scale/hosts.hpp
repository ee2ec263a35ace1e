// Running tests on other machines. GNU parallel ships a pack to each over ssh, hands out the
// shards, and gives a shard whose host was lost to another. A shard's command succeeds when it has
// printed its report, whatever the tests did, so a failing test is never run again by mistake.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/run.hpp"
#include "split.hpp"

namespace assay::detail {

struct RemoteRun {
  std::vector<std::string> hosts;      ///< The lines of a file for --sshloginfile; at least one.
  std::vector<std::string> arguments;  ///< For `assay run` on each of them.
  RecordedTimes times;
};

/// An outcome for each test, in their order: `stale` for those of a shard that no host delivered.
/// The tests must be Assay's own, and need no fixture.
RunReport run_on_hosts(const Project& project, const std::vector<SelectedTest>& tests,
                       const RemoteRun& remote, RunObserver& observer);

}  // namespace assay::detail
