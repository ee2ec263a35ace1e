#include "assay/supervisor/launch.hpp"

#include <algorithm>
#include "assay/base/format.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/system/instruments.hpp"
#include "profiles.hpp"

namespace assay::detail {

os::EnvironmentChanges suite_environment(const Suite& suite) {
  os::EnvironmentChanges changes = modified_environment(suite.environment, suite.properties);
  changes.insert(changes.end(), {"GTEST_FILTER", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX",
                                 "GTEST_SHARD_STATUS_FILE", "TESTBRIDGE_TEST_ONLY"});
  for (std::string& change : anchored_profile_variables(suite))
    changes.push_back(std::move(change));
  return changes;
}

std::vector<std::string> own_arguments(const Suite& suite, const Assignment& assignment) {
  if (!assignment.request.test.empty()) return suite.extra_args;
  std::vector<std::string> arguments = suite.values("discovery_arg");
  // After the user's, or GoogleTest may write a report in which every listed test looks passed.
  arguments.emplace_back("--gtest_output=");
  return arguments;
}

std::vector<std::string> test_command(const Suite& suite, const Assignment& assignment) {
  std::vector<std::string> command = assignment.command;
  if (command.empty()) command = suite.command_with(own_arguments(suite, assignment));
  const auto put_first = [&](const std::vector<std::string>& words) {
    command.insert(command.begin(), words.begin(), words.end());
  };
  if (suite.source == Suite::Source::command) {
    put_first(suite.emulator);
    put_first(suite.values("program_launcher"));
  }
  put_first(assignment.wrapper);
  put_first(os::valgrind_prefix());
  return command;
}

Request complete_request(const Suite& suite, const Assignment& assignment) {
  using std::chrono::milliseconds;
  Request request = assignment.request;
  request.suite_file = suite.file;
  request.outcome_file = outcome_file_of(suite, assignment);

  milliseconds limit = suite.has_default_timeout ? default_time_limit : milliseconds(0);
  limit = assignment.limit_ms ? milliseconds(*assignment.limit_ms) : suite.timeout.value_or(limit);
  request.limit_ms = scale_limit(limit, suite.variable("ASSAY_TIMEOUT_SCALE")).count();
  // A scale below one is meant for slow tests, and should not end their listing.
  if (request.test.empty())
    request.limit_ms = std::max<std::int64_t>(request.limit_ms, limit.count());

  const std::string xml_folder = suite.value("xml_output_dir");
  if (!xml_folder.empty() && !request.test.empty()) {
    request.xml_file = fmt::format("{}/{}.xml", xml_folder, assignment.place.name);
  }
  return request;
}

}  // namespace assay::detail
