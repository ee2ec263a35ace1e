// What outcome files cannot tell of earlier runs: CTest's own verdicts, tests that failed before
// any supervisor ran, and runs that never ended. Each ctest overwrites the log of the one before,
// even one that only lists, so logs are read into a file of Assay's own before that happens. All
// configurations of a build share the logs, and so the file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/project.hpp"
#include "ctest_log.hpp"

namespace assay::detail {

/// A run that has not been seen to end. Times are since the Unix epoch.
struct OpenRun {
  std::string configuration;
  std::string pattern;  ///< Matches the name of every test that it was to run.
  double started_ms = 0;
  int process = 0;
  double given_up_ms = 0;  ///< When its process was found gone; zero while that lives.
};

struct CTestResults {
  /// The latest of each name and command, unless that is redundant.
  std::map<std::string, std::vector<LoggedTest>> tests;
  std::vector<OpenRun> open_runs;
  /// The logs that have been read, each as its path and time.
  std::vector<std::string> seen;
};

// Each of these first reads any new log, and is safe beside other processes. In a build folder that
// cannot be written they keep nothing; nor can ctest write its log there.

CTestResults update_ctest_results(const Project& project);
/// The run is open until a log of it appears, or it is called off.
void note_run(const Project& project, const std::string& pattern, int process);
void call_off_run(const Project& project, int process);

}  // namespace assay::detail
