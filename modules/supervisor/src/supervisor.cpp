#include "assay/supervisor/supervisor.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/system/files.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/process_tree.hpp"
#include "started_process.hpp"

namespace assay::detail {
namespace {

/// A passing test's output is seldom read, and a run may hold a hundred thousand.
constexpr std::size_t passing_output_at_each_end = 2048;

/// Tests with equal keys can share a warm parent.
std::string warm_key(const Request& request) {
  const bool one_table = request.warm_point == WarmPoint::after_table;
  return fmt::format("{} {} {}", static_cast<int>(request.warm_point), request.suite_file,
                     one_table ? request.test : "");
}

Failure memory_failure(std::int64_t limit, std::int64_t used) {
  constexpr double mebibyte = 1 << 20;
  return {.kind = FailureKind::memory,
          .message = fmt::format("memory: exceeded {:g} MiB, with {:.0f} MiB resident",
                                 static_cast<double>(limit) / mebibyte,
                                 static_cast<double>(used) / mebibyte)};
}

/// The test's own place comes as the compiler spelled it, as do the failures that point there.
void locate_places(Outcome& outcome, const Suite& suite) {
  const auto locate = [&](std::string& file) { file = suite.locate(file); };
  if (outcome.status == Status::failed || !outcome.file.starts_with('/')) locate(outcome.file);
  for (Failure& failure : outcome.failures) locate(failure.file);
}

constexpr std::string_view main_greeting = "Running main() from ";

/// GoogleTest's two mains greet by name. A copy of gtest_main would give its own path, but a copy
/// of gmock_main the same words, so that one must also be known to be linked.
bool is_stock_main(std::string_view output, const Suite& suite) {
  const std::size_t at = output.find(main_greeting);
  if (at == std::string_view::npos) return false;
  output.remove_prefix(at + main_greeting.size());
  const std::string_view file = output.substr(0, output.find('\n'));
  return file.ends_with("googletest/src/gtest_main.cc") ||
         (file == "gmock_main.cc" && !suite.value("links_gmock_main").empty());
}

/// Without the line that GoogleTest's main starts with, which only some starts would have.
std::string tidy_output(std::string output, Status status) {
  if (output.starts_with(main_greeting)) output.erase(0, output.find('\n') + 1);
  if (status == Status::failed) return output;
  KeptOutput kept(passing_output_at_each_end);
  kept.add(output);
  return kept.head() + kept.rest();
}

}  // namespace

Supervisor::Supervisor(Relay relay, bool is_test_executable)
    : is_test_executable_(is_test_executable), output_(relay) {
  os::adopt_orphans();
}

Supervisor::~Supervisor() = default;

std::optional<RunResult> Supervisor::run(const Suite& suite, const Assignment& assignment,
                                         FunctionRef<void()> while_running) {
  std::optional<RunResult> result;
  OutcomeFile file(suite, assignment);
  try {
    Request request = complete_request(suite, assignment);
    for (std::size_t omitted = 0; request.omitted.size() == omitted; ++omitted) {
      std::optional<RunResult> next = run_once(suite, assignment, request, while_running);
      if (!next) return std::nullopt;
      if (result) {
        result->outcome = merge_runs(std::move(result->outcome), std::move(next->outcome));
      } else {
        result = std::move(next);
      }
      if (omitted == most_omitted_subtests) break;
    }
  } catch (const Error& failed) {
    process_.reset();
    if (!result) result = RunResult{blank_outcome(suite, assignment)};
    Outcome& outcome = result->outcome;
    outcome.failures.push_back(
        {.message = failed.what(), .file = outcome.file, .line = outcome.line});
    outcome.status = Status::failed;
  }
  if (result->outcome.status != Status::passed) result->rows.clear();
  if (result->rows.empty()) file.save(result->outcome);
  return result;
}

std::optional<RunResult> Supervisor::run_once(const Suite& suite, const Assignment& assignment,
                                              Request& request, FunctionRef<void()> while_running) {
  while (request.warm_point != WarmPoint::none && declined_.contains(warm_key(request))) {
    // A start that CTest makes has no use for any warm parent but a table's.
    const int earlier = is_test_executable_ ? 0 : static_cast<int>(request.warm_point) - 1;
    request.warm_point = static_cast<WarmPoint>(earlier);
  }
  const std::string key = warm_key(request);
  if (process_ && !process_->is_ready_for(key)) process_.reset();
  prepare_folders(suite);
  if (!request.xml_file.empty()) os::remove_file(request.xml_file);
  if (journal_) {
    journal_->reset();
  } else {
    journal_ = std::make_unique<Journal>();
  }
  journal_->write(Event::request, to_binary(request));
  OutcomeBuilder builder(blank_outcome(suite, assignment), Clock::now(),
                         std::chrono::milliseconds(request.limit_ms));
  if (!start(suite, assignment, request)) return std::nullopt;

  const std::int64_t memory_limit = request.test.empty() ? 0 : suite.memory_limit_bytes;
  std::int64_t peak = 0;
  const auto watchdog = [&] {
    if (while_running) while_running();
    os::reap_orphans(process_->id());
    return check_memory(memory_limit, peak);
  };
  const Watch watched{*journal_, builder, output_, &interrupts_, watchdog};
  Ending ending = watch(*process_, watched);
  const auto ended_at = Clock::now();
  peak = std::max(peak, ending.status.peak_memory_bytes);
  if (memory_limit > 0 && peak > memory_limit && !ending.stopped_for) {
    ending.stopped_for = memory_failure(memory_limit, peak);
  }
  std::vector<std::string> strays = clean_up(key);
  std::string output = output_.take();

  // A subtest that was passed over has made GoogleTest fail, and the earlier run tells why.
  if (!request.omitted.empty() && builder.finished) ending.status.code = 0;
  // A crash in a subtest, or a hang, must not cost its later siblings their verdicts.
  const std::string subtest = builder.running_subtest();
  if (!subtest.empty() && !was_interrupted()) request.omitted.push_back(subtest);
  const bool reports = !request.test.empty() && (assignment.command.empty() || builder.started);
  judge(ending, output, watched,
        {.reports_events = reports, .shows_stack = assignment.command.empty()});
  try {
    temporary_->reset();
  } catch (const Error& failed) {
    // What is left in it must not reach the next test.
    builder.fail({.message = failed.what()});
    process_.reset();
    temporary_.reset();
  }

  RunResult result{builder.finish(ended_at), std::move(builder.rows)};
  locate_places(result.outcome, suite);
  result.outcome.peak_memory_bytes = peak;
  result.outcome.strays = std::move(strays);
  result.stock_main = is_stock_main(output, suite);
  result.outcome.output = tidy_output(std::move(output), result.outcome.status);
  if (builder.listing) result.listing = from_binary<Listing>(*builder.listing);
  if (!builder.not_warm.empty()) {
    declined_.insert(key);
    if (request.warm_point == WarmPoint::before_main) result.fresh_reason = builder.not_warm;
  }
  return result;
}

void Supervisor::prepare_folders(const Suite& suite) {
  if (!temporary_) temporary_.emplace(sandbox_root(), suite.state_dir + "/spare-folders");
  if (!suite.working_directory.empty()) return;
  if (!working_) working_.emplace();
  working_->fill(suite);
}

bool Supervisor::start(const Suite& suite, const Assignment& assignment, const Request& request) {
  os::set_blocking(output_.write_end(), true);
  if (process_ && process_->fork_again()) {
    pinning_.pin(request.processor);
    return true;
  }
  pinning_.release();

  os::Spawn how{
      .arguments = assignment.wrapper,
      .environment = suite_environment(suite),
      .folder = suite.working_directory.empty() ? working_->path() : suite.working_directory,
      .output = output_.write_end(),
      .errors = output_.write_end(),
      .own_group = true};
  for (std::string& entry : request.environment()) how.environment.push_back(std::move(entry));
  how.environment.push_back("TMPDIR=" + temporary_->path());
  how.environment.push_back("TEST_TMPDIR=" + temporary_->path());

  const bool is_own_transcript = forks_for_transcripts_ && assignment.wrapper.empty() &&
                                 suite.source == Suite::Source::transcripts;
  if (is_own_transcript || (is_test_executable_ && request.warm_point == WarmPoint::none)) {
    // Before the fork, so that a failure is this process's to report.
    os::change_folder(how.folder);
    pinning_.pin_here();
    std::optional<os::Child> child = os::fork_child();
    pinning_.release();
    if (child) {
      process_ = std::make_unique<StartedProcess>(std::move(*child), os::Channel(), "");
      return true;
    }
    os::start_own_group();
    os::redirect_streams(how.output);
    os::change_environment(how.environment);
    Link::attach(std::move(journal_));
    return false;
  }

  if (assignment.command.empty()) {
    how.arguments.push_back(suite.executable);
    const auto arguments = request.test.empty() ? suite.values("discovery_arg") : suite.extra_args;
    how.arguments.insert(how.arguments.end(), arguments.begin(), arguments.end());
  } else {
    how.arguments.insert(how.arguments.end(), assignment.command.begin(), assignment.command.end());
  }
  std::pair<os::Channel, os::Channel> channel;
  if (suite.source != Suite::Source::command) {
    how.shared = {journal_->memory().descriptor()};
    if (request.warm_point != WarmPoint::none) {
      os::keep_descriptors_private();
      channel = os::Channel::make_pair();
      how.shared.push_back(channel.second.descriptor());
    }
    std::string link = fmt::format("{}={}", link_variable, how.shared[0]);
    if (how.shared.size() > 1) link += fmt::format(" {}", how.shared[1]);
    how.environment.push_back(std::move(link));
  }
  process_ =
      std::make_unique<StartedProcess>(os::spawn(how), std::move(channel.first), warm_key(request));
  return true;
}

std::optional<Failure> Supervisor::check_memory(std::int64_t limit, std::int64_t& peak) const {
  if (limit == 0) return std::nullopt;
  std::vector<os::ProcessInfo> processes = os::descendants(os::process_id());
  if (const int test = journal_->writer(); test != 0 && test != process_->id()) {
    std::erase_if(processes, [&](const os::ProcessInfo& one) { return one.id == process_->id(); });
  }
  std::int64_t total = 0;
  std::int64_t largest = 0;
  for (const os::ProcessInfo& process : processes) {
    total += process.resident_bytes;
    largest = std::max(largest, process.resident_bytes);
  }
  if (total > limit && processes.size() > 1) {
    // Forks share their pages, which the quick sum counts again for each.
    total = 0;
    for (const os::ProcessInfo& process : processes) total += os::proportional_bytes_of(process.id);
  }
  peak = std::max({peak, total, largest});
  return peak > limit ? std::optional(memory_failure(limit, peak)) : std::nullopt;
}

std::vector<std::string> Supervisor::clean_up(const std::string& key) {
  if (process_->is_ready_for(key)) return {};
  process_.reset();
  std::vector<std::string> names;
  for (const os::ProcessInfo& process : os::kill_descendants()) {
    if (process.id != journal_->writer())
      names.push_back(fmt::format("{} (pid {})", process.name, process.id));
  }
  return names;
}

}  // namespace assay::detail
