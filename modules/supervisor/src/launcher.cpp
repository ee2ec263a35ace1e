#include "launcher.hpp"

#include <algorithm>
#include <array>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"
#include "ctest_rules.hpp"

namespace assay::detail {
namespace {

/// An interrupt is passed on, so that the copies can still say what became of them.
os::ExitStatus wait_for_launcher(os::Child launcher, os::Interrupts& interrupts,
                                 OutputPipe& output) {
  for (bool has_passed_on = false;;) {
    std::array interests = {os::Interest{launcher.exit_descriptor()},
                            os::Interest{interrupts.descriptor()}, os::Interest{output.read_end()}};
    os::wait_for(interests, std::chrono::milliseconds(10));
    if (interests.back().ready) output.pump();
    if (const auto status = launcher.poll()) return *status;
    const int signal = interrupts.received();
    if (signal != 0 && !std::exchange(has_passed_on, true)) launcher.signal(signal);
  }
}

int badness(const Outcome& outcome) {
  return outcome.status == Status::passed ? 0 : outcome.status == Status::skipped ? 1 : 2;
}

/// The worst copy's outcome, with the failures of the others. Nothing when there was no copy.
std::optional<Outcome> join_copies(const std::string& folder, const Outcome& blank) {
  std::vector<Outcome> copies;
  for (const std::string& name : os::list_folder(folder)) {
    try {
      copies.push_back(from_json<Outcome>(os::read_file(fmt::format("{}/{}", folder, name))));
    } catch (const Error&) {
      fail_outcome(copies.emplace_back(blank), "a copy that the launcher started left no outcome");
    }
  }
  if (copies.empty()) return std::nullopt;
  std::ranges::stable_sort(copies, std::greater(), badness);
  Outcome joined = std::move(copies.front());
  for (std::size_t i = 1; i < copies.size() && copies[i].status == Status::failed; ++i) {
    std::ranges::move(copies[i].failures, std::back_inserter(joined.failures));
  }
  return joined;
}

}  // namespace

RunResult run_launcher(const Suite& suite, const Assignment& assignment, std::string& closing) {
  const OutcomeFile no_earlier_outcome(suite, assignment);
  const Outcome blank = blank_outcome(suite, assignment);
  os::Interrupts interrupts;
  // In the build folder, which a copy in a container or on another host must share anyway.
  const os::TemporaryFolder copies(suite.state_dir);
  os::Spawn how{.arguments = os::valgrind_prefix(),
                .environment = {fmt::format("ASSAY_SEED={}", assignment.request.seed)},
                .input = os::Spawn::inherit};
  std::ranges::copy(assignment.command, std::back_inserter(how.arguments));
  how.arguments.push_back(fmt::format("{}{}", copies_flag, copies.path()));
  CTestWatch watch(suite.properties);
  OutputPipe output(Relay::everything);
  output.tap = [&](std::string_view bytes) { watch.add_output(bytes); };
  if (is_searched(suite)) how.output = how.errors = output.write_end();
  const os::ExitStatus status = wait_for_launcher(os::spawn(how), interrupts, output);
  output.take();
  watch.end_output();

  const std::optional<Outcome> joined = join_copies(copies.path(), blank);
  Outcome outcome = joined.value_or(blank);
  const bool has_failed = joined && joined->status == Status::failed;
  const std::string ending = "the launcher exited with " + status.describe();
  if (!has_failed && status.code > 0 &&
      parse_unsigned(suite.property("SKIP_RETURN_CODE")) == static_cast<unsigned>(status.code)) {
    outcome.status = Status::skipped;
    outcome.skip_reason = ending;
  } else if (!joined) {
    fail_outcome(outcome, ending + ", and did not start the test with its arguments");
  } else if (!has_failed && !status.succeeded()) {
    fail_outcome(outcome, ending);
    if (status.signal == 0) outcome.failures.back().kind = FailureKind::exit;
  }
  RunResult result{.outcome = std::move(outcome), .seen = {has_failed ? 1 : status.code}};
  if (!has_verdict_properties(suite)) {
    save_outcome(result.outcome, suite, assignment);
  } else {
    conclude(result, watch, suite, assignment, &closing);
  }
  return result;
}

std::string outcome_file_of_copy(const std::string& folder) {
  // The time tells it from a copy with the same id on another host.
  return fmt::format("{}/{}-{}", folder, os::process_id(),
                     std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace assay::detail
