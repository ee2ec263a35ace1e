// What plain ctest runs made of the tests whose verdict is CTest's to give. Its log is the only
// record of that, and the next ctest overwrites it, even one that only lists. So each is read into
// a file of Assay's own before that happens.
#pragma once

#include <map>
#include <string>

#include "assay/harness/project.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct LoggedTest {
  std::string name;
  Status status = Status::failed;
  std::string command = {};  ///< As the log quotes it; empty when CTest did not start the test.
  std::string output = {};
  double duration_ms = 0;
  double logged_ms = 0;  ///< When the run ended, since the Unix epoch.
};

/// The one that speaks for tests of one name: a failure before a skip, and that before a pass.
bool is_worse(Status status, Status than);

/// The latest result of each such test by name, with those in logs that have not been read yet.
std::map<std::string, LoggedTest> read_ctest_logs(const Project& project);

}  // namespace assay::detail
