// What outcome files cannot tell of earlier runs: CTest's own verdicts, tests that failed before
// any supervisor ran, and runs that never ended. Each ctest overwrites the log of the one before,
// even one that only lists, and of any that runs beside it. So a run's log gets a second name when
// the run starts, and is read into a file of Assay's own once it has ended. All configurations of a
// build share the logs, and so the file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/project.hpp"
#include "assay/system/process_tree.hpp"
#include "ctest_log.hpp"

namespace assay::detail {

/// A run that has not been seen to end. Times are since the Unix epoch.
struct OpenRun {
  std::string configuration;
  std::string pattern;  ///< Matches the name of every test that it was to run.
  double started_ms = 0;
  int process = 0;
  double given_up_ms = 0;  ///< When its process was found gone; zero while that lives.
  std::string log = {};    ///< The second name; empty when it has none, or that has been read.
  std::string list_of_skipped = {};
  bool shares_list = false;  ///< With a run that overlaps it.
};

struct CTestResults {
  /// The latest of each name and command, unless that is redundant.
  std::map<std::string, std::vector<LoggedTest>> tests;
  std::vector<OpenRun> open_runs;
};

/// What the ctest `process`, which has started this one, has open. Where the system does not tell,
/// it is the unfinished logs below the working folder.
std::vector<os::OpenFile> files_of_ctest(int process);

/// Since the Unix epoch, as an outcome's times are; zero when there is no such file.
double modified_ms(const std::string& path);

// Each of these first reads the logs of the runs that have ended, and is safe beside other
// processes. In a build folder that cannot be written they keep nothing; nor can ctest write its
// log there.

CTestResults update_ctest_results(const Project& project);
/// The run is open until its log is whole, or it is called off.
void note_run(const Project& project, const std::string& pattern, int process);
void call_off_run(const Project& project, int process);

}  // namespace assay::detail
