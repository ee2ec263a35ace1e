#include "as_ctest.hpp"

#include "../project/ctest_lists.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "nothing_ran.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {

bool starts_as_under_ctest(const SelectedTest& test) {
  return is_foreign(test.suite->suite) || !test.suite->suite.value("launcher").empty() ||
         is_on(property_of(test, "PROCESSOR_AFFINITY"));
}

AttemptAsCTest::AttemptAsCTest(const RunContext& context, const SelectedTest& test,
                               Assignment assignment)
    : context_(context),
      test_(test),
      assignment_(std::move(assignment)),
      file_(test.suite->suite, assignment_) {}

std::chrono::milliseconds AttemptAsCTest::limit_of(const std::vector<Record>& properties) const {
  std::optional<double> seconds = parse_real(value_of(properties, "TIMEOUT"));
  if (!seconds) seconds = context_.options.timeout_seconds;
  if (!seconds) seconds = context_.default_timeout_seconds;
  return scale_limit(
      as_time_limit(std::chrono::duration<double>(std::max(seconds.value_or(0), 0.0))),
      os::get_variable("ASSAY_TIMEOUT_SCALE"));
}

PlainTest AttemptAsCTest::plan(std::vector<std::string> found_command,
                               const Allotment& allotment) const {
  const Suite& suite = test_.suite->suite;
  CTestTest test = is_foreign(suite)
                       ? CTestTest{"", std::move(found_command), test_.test->properties}
                       : as_ctest_has_it(suite, *test_.test);
  os::Spawn how{.arguments = assignment_.wrapper,
                .environment = {fmt::format("ASSAY_SEED={}", assignment_.request.seed)},
                .folder = os::absolute_path(value_of(test.properties, "WORKING_DIRECTORY"),
                                            context_.project.build_dir)};
  std::ranges::move(test.command, std::back_inserter(how.arguments));
  std::ranges::move(modified_environment(items_of(test.properties, "ENVIRONMENT"), test.properties),
                    std::back_inserter(how.environment));
  std::ranges::copy(allotment.variables, std::back_inserter(how.environment));
  const std::chrono::milliseconds limit = limit_of(test.properties);
  PlainTest plain{blank_outcome(suite, assignment_), std::move(how), std::move(test.properties),
                  limit};
  for (const ResourceShare& share : allotment.processors.shares)
    plain.processors.push_back(static_cast<int>(share.unit));
  return plain;
}

Outcome AttemptAsCTest::finish(Outcome of_command) {
  Outcome outcome = std::move(of_command);
  if (is_foreign(test_.suite->suite)) {
    fail_if_nothing_ran(outcome, *test_.test);
  } else if (std::optional<Outcome> own = read_outcome(test_)) {
    // The supervisor has said more, but a launcher may have its own reason to fail the test.
    if (is_bad(outcome.status) && !is_bad(own->status)) {
      own->status = outcome.status;
      own->failures = std::move(outcome.failures);
      own->skip_reason.clear();
      own->output = std::move(outcome.output);
    }
    own->job = outcome.job;
    outcome = std::move(*own);
  } else if (!is_bad(outcome.status)) {
    fail_outcome(outcome, "the test left no outcome: its launcher did not run it to its end");
  }
  file_.save(outcome);
  return outcome;
}

}  // namespace assay::detail
