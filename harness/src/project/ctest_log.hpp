// Reading Testing/Temporary/LastTest.log, the only record that a plain ctest run keeps. It is made
// for people: it holds whatever the tests printed, and calls a test that never started passed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct LoggedTest {
  std::string name;
  Status status = Status::failed;
  std::string command = {};  ///< As the log quotes it; empty when CTest got no further.
  std::string reason = {};   ///< Why CTest did not start it or failed it, where the log says.
  std::string output = {};
  double duration_ms = 0;
  /// When the run started and ended, since the Unix epoch. The log does not say.
  double since_ms = 0;
  double logged_ms = 0;
  /// Whether Assay supervised it to the end, and so has written an outcome.
  bool has_outcome = false;
  /// Whether that outcome has all that there is to know.
  bool is_redundant = false;
  /// Whether a ctest beside its own may have overwritten the only record of a SKIP_RETURN_CODE.
  bool may_hide_skip = false;
};

/// Whether a logged command starts one of Assay's tests, or a group of them.
bool is_assays_command(std::string_view command);

/// Whether a file of this name is such a log. A dashboard's logs have its tag in their names.
bool is_ctest_log(std::string_view name);

/// Whether the run that wrote it came to its end.
bool is_whole_log(std::string_view log);

/// One entry for each name: the last attempt of a repeated test, and the worst of namesakes. A test
/// of Assay's is no namesake of one that it did not declare.
std::vector<LoggedTest> parse_ctest_log(std::string_view log);

/// The one that speaks for tests of one name: a failure before a skip, and that before a pass.
bool is_worse(Status status, Status than);

}  // namespace assay::detail
