#include "assay/supervisor/supervisor.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/attempts.hpp"
#include "assay/supervisor/gtest_flags.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/process_tree.hpp"
#include "memory_watch.hpp"
#include "started_process.hpp"

namespace assay::detail {
namespace {

bool is_portable(const Suite& suite) { return !os::can_fork() || suite.is_cross_built; }

/// Tests with equal keys can share a warm parent.
std::string warm_key(const Request& request) {
  const bool one_table = request.warm_point == WarmPoint::after_table;
  return fmt::format("{} {} {} {}", static_cast<int>(request.warm_point), request.seed,
                     request.suite_file, one_table ? request.test : "");
}

/// The test's own place comes as the compiler spelled it, as do the failures that point there.
void locate_places(Outcome& outcome, const Suite& suite) {
  const auto locate = [&](std::string& file) { file = suite.locate(file); };
  if (outcome.status == Status::failed || !os::is_absolute(outcome.file)) locate(outcome.file);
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

}  // namespace

Supervisor::Supervisor(Relay relay, bool is_test_executable)
    : is_test_executable_(is_test_executable), output_(relay) {
  os::adopt_orphans();
}

Supervisor::~Supervisor() = default;

std::optional<RunResult> Supervisor::run(const Suite& suite, const Assignment& assignment,
                                         FunctionRef<void()> while_running) {
  RunResult result;
  OutcomeFile file(suite, assignment);
  Attempts attempts;
  try {
    Request request = complete_request(suite, assignment);
    for (bool again = true; again;) {
      std::optional<Attempt> attempt = run_once(suite, assignment, request, result, while_running);
      if (!attempt) return std::nullopt;
      // A schedule is of one process, and has failed whatever the later subtests would do.
      const bool is_enough = !request.schedule.empty() && !attempt->fatal_part_is_apart;
      again = attempts.add(std::move(*attempt), request) && !is_enough && !was_interrupted();
    }
  } catch (const Error& failed) {
    process_.reset();
    Attempt broken{blank_outcome(suite, assignment)};
    fail_outcome(broken.outcome, failed.what());
    Request unused;
    attempts.add(std::move(broken), unused);
  }
  result.outcome = std::move(attempts).outcome();
  locate_places(result.outcome, suite);
  if (result.outcome.status != Status::failed) {
    result.outcome.output = abridged_passing_output(result.outcome.output);
  }
  if (result.outcome.status != Status::passed) result.rows.clear();
  if (result.rows.empty()) file.save(result.outcome);
  return result;
}

std::optional<Attempt> Supervisor::run_once(const Suite& suite, const Assignment& assignment,
                                            Request& request, RunResult& result,
                                            FunctionRef<void()> while_running) {
  prepare(suite, assignment, request);
  OutcomeBuilder builder(blank_outcome(suite, assignment), Clock::now(),
                         std::chrono::milliseconds(request.limit_ms));
  if (!start(suite, assignment, request)) return std::nullopt;

  MemoryWatch memory(request.test.empty() ? 0 : suite.memory_limit_bytes);
  const auto watchdog = [&] {
    if (while_running) while_running();
    if (stop_reason_) return std::exchange(stop_reason_, std::nullopt);
    os::reap_orphans(process_->id());
    const int test = journal_->writer();
    memory.look(test != 0 && test != process_->id() ? process_->id() : 0);
    return memory.failure();
  };
  const Watch watched{*journal_, builder, output_, &interrupts_, watchdog};
  Ending ending = watch(*process_, watched);
  memory.note(ending.status.peak_memory_bytes);
  if (!ending.stopped_for) ending.stopped_for = memory.failure();
  std::vector<std::string> strays = end_processes(suite, request);
  SanitizerFindings found = reports_->take();
  // Each test will meet what a static initialiser did wrong.
  if (request.test.empty() && ending.status.succeeded()) found = {};
  empty_temporary_folder(builder);

  const bool reports = !request.test.empty() && (assignment.command.empty() || builder.started);
  Attempt attempt = judge(ending, watched,
                          {.reports_events = reports,
                           .shows_stack = assignment.command.empty(),
                           .name_frames = !assignment.has_raw_stacks,
                           .skip_status = parse_unsigned(suite.property("SKIP_RETURN_CODE")),
                           .reports = std::move(found)});
  attempt.outcome.peak_memory_bytes = memory.peak();
  attempt.outcome.strays = std::move(strays);
  std::string& output = attempt.outcome.output;
  if (suite.is_for_windows) output = replace_all(output, "\r\n", "\n");
  result.stock_main = is_stock_main(output, suite);
  if (output.starts_with(main_greeting)) output.erase(0, output.find('\n') + 1);
  result.rows = std::move(builder.rows);
  if (result.schedule_notes.empty()) result.schedule_notes = std::move(builder.schedule_notes);
  result.seen.add({ending.status.code});
  if (builder.listing) result.listing = from_binary<Listing>(*builder.listing);
  if (!builder.not_warm.empty()) {
    declined_.insert(warm_key(request));
    (request.warm_point == WarmPoint::before_main ? result.fresh_reason : result.slow_reason) =
        builder.not_warm;
  }
  if (!builder.slow.empty()) result.slow_reason = builder.slow;
  return attempt;
}

void Supervisor::signal_test(int signal) const {
  os::send_signal(journal_->writer() != 0 ? journal_->writer() : process_->id(), signal);
}

void Supervisor::prepare(const Suite& suite, const Assignment& assignment, Request& request) {
  if (is_portable(suite) && request.warm_point != WarmPoint::none) {
    const bool can_be_warm = suite.is_cross_built && !suite.is_for_other_system() &&
                             !is_test_executable_ && suite.source == Suite::Source::gtest;
    request.warm_point = can_be_warm ? WarmPoint::before_initialisers : WarmPoint::none;
  }
  while (request.warm_point != WarmPoint::none && declined_.contains(warm_key(request))) {
    // A start that CTest makes has no use for any warm parent but a table's.
    const bool has_no_earlier = is_test_executable_ || is_portable(suite);
    const int earlier = has_no_earlier ? 0 : static_cast<int>(request.warm_point) - 1;
    request.warm_point = static_cast<WarmPoint>(earlier);
  }
  if (process_ && !process_->is_ready_for(warm_key(request))) process_.reset();

  if (!reports_) reports_.emplace(suite.state_dir);
  if (!temporary_) temporary_.emplace(sandbox_root(), suite.state_dir + "/spare-folders");
  if (suite.working_directory.empty()) (working_ ? *working_ : working_.emplace()).fill(suite);
  if (suite.source == Suite::Source::transcripts && suite.working_directory.empty()) {
    working_->enclose(os::file_name(assignment.place.file), temporary_->path());
  }
  request.folder = suite.working_directory.empty() ? working_->path() : suite.working_directory;
  if (!assignment.command.empty()) request.source = assignment.place.file;
  request.marked_output = output_.id();
  if (!request.xml_file.empty()) os::remove_file(request.xml_file);

  if (journal_) {
    journal_->reset();
  } else {
    journal_ = std::make_unique<Journal>();
  }
  journal_->write(Event::request, to_binary(request));
}

bool Supervisor::start(const Suite& suite, const Assignment& assignment, const Request& request) {
  os::set_blocking(output_.write_end(), true);
  if (process_ && process_->fork_again()) {
    pinning_.pin(request.processor);
    return true;
  }
  pinning_.release();

  os::Spawn how{.environment = reports_->environment(suite_environment(suite)),
                .folder = request.folder,
                .output = output_.write_end(),
                .errors = output_.write_end(),
                .own_group = true};
  std::ranges::move(request.environment(), std::back_inserter(how.environment));
  std::vector<std::string> temporary = temporary_variables(temporary_->path());
  // Wine finds its server by TMPDIR. The test's process sets that for itself.
  if (suite.is_for_other_system()) temporary = {temporary.back()};
  std::ranges::move(temporary, std::back_inserter(how.environment));
  how.environment.push_back(fmt::format("{}={}", journal_variable, journal_->memory().path()));

  if (is_test_executable_ && request.warm_point == WarmPoint::none) return start_fork(how);
  how.arguments = test_command(suite, assignment);
  if (assignment.command.empty() && (request.warm_point == WarmPoint::none || is_portable(suite))) {
    // Ahead of the user's, which win. A fork is given its own before its main starts.
    const std::vector<std::string> flags = gtest_flags(request);
    how.arguments.insert(how.arguments.end() - std::ssize(own_arguments(suite, assignment)),
                         flags.begin(), flags.end());
    std::ranges::move(gtest_variables(request, is_portable(suite)),
                      std::back_inserter(how.environment));
  }
  start_program(std::move(how), suite, request);
  return true;
}

bool Supervisor::start_fork(const os::Spawn& how) {
  // Before the fork, so that a failure is this process's to report.
  os::change_folder(how.folder);
  pinning_.pin_here();
  std::optional<os::Child> child = os::fork_child(os::Fork::new_start);
  pinning_.release();
  if (child) {
    process_ = std::make_unique<StartedProcess>(std::move(*child), os::Channel(), "");
    return true;
  }
  os::start_own_group();
  os::redirect_streams(how.output);
  os::change_environment(how.environment);
  reports_->enter();
  Link::attach(std::move(journal_));
  return false;
}

void Supervisor::start_program(os::Spawn how, const Suite& suite, const Request& request) {
  std::pair<os::Channel, os::Channel> channel;
  if (suite.is_for_other_system() && suite.source == Suite::Source::gtest) {
    how.environment.push_back(fmt::format("{}=named", link_variable));
  } else if (suite.source != Suite::Source::command) {
    how.shared = {journal_->memory().descriptor()};
    std::string link = fmt::format("{}={}", link_variable, how.shared.back());
    if (request.warm_point != WarmPoint::none) {
      os::keep_descriptors_private();
      channel = os::Channel::make_pair();
      how.shared.push_back(channel.second.descriptor());
      link += fmt::format(" {}", how.shared.back());
    }
    how.environment.push_back(std::move(link));
  }
  process_ =
      std::make_unique<StartedProcess>(os::spawn(how), std::move(channel.first), warm_key(request));
}

void Supervisor::empty_temporary_folder(OutcomeBuilder& builder) {
  try {
    temporary_->reset();
  } catch (const Error& failed) {
    // What is left in it must not reach the next test.
    builder.fail({.message = failed.what()});
    process_.reset();
    temporary_.reset();
  }
}

std::vector<std::string> Supervisor::end_processes(const Suite& suite, const Request& request) {
  // An emulated parent cannot adopt what its tests leave, so that comes to this process.
  const auto is_orphan = [&](const os::ProcessInfo& process) {
    return process.id != process_->id();
  };
  if (process_->is_ready_for(warm_key(request)) &&
      (!suite.is_cross_built || std::ranges::none_of(os::descendants(os::process_id()), is_orphan)))
    return {};
  const int group = process_->id();
  process_.reset();
  std::vector<std::string> names;
  if (suite.is_for_other_system()) {
    os::signal_group(group, os::kill_signal);
    return names;
  }
  for (const os::ProcessInfo& process : os::kill_descendants(group)) {
    if (process.id != journal_->writer())
      names.push_back(fmt::format("{} (pid {})", process.name, process.id));
  }
  return names;
}

}  // namespace assay::detail
