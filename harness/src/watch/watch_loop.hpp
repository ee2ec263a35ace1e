// The loop of `assay watch`: it waits for saves and keys, and starts and drops runs.
#pragma once

#include <string>
#include <vector>

#include "../run/run_call.hpp"

namespace assay::detail {

struct WatchCall {
  RunCall run;
  std::vector<std::string> ignored;
  /// The rest is what the loop adds to its own command line, for the process of one run.
  bool is_one_run = false;
  bool replaces_words = false;
  std::vector<std::string> words;
  std::vector<std::string> saved;
  bool only_failures = false;
};

/// Returns on a signal or a key: `success` if the last run was whole, passed and is not outdated.
ExitCode watch_project(const WatchCall& call);

}  // namespace assay::detail
