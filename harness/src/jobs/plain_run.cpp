#include "plain_run.hpp"

#include <array>
#include <csignal>
#include <fstream>

#include "assay/base/error.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/system/affinity.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t failing_output_at_each_end = std::size_t{128} << 10;

/// CTest hands a script with no "#!" line to the shell, as `execvp` does.
bool is_bare_script(const std::string& program) {
  std::string start(4, '\0');
  std::ifstream(program).read(start.data(), std::ssize(start));
  return !os::is_windows && os::find_on_path(program) && !start.starts_with("#!") &&
         start != "\177ELF";
}

}  // namespace

PlainRun::PlainRun(PlainTest test, std::optional<int> relay)
    : test_(std::move(test)),
      relay_(relay),
      watch_(test_.properties, test_.limit, os::get_variable("ASSAY_TIMEOUT_SCALE")),
      output_(failing_output_at_each_end) {
  os::Pinning pinning;
  pinning.pin(test_.processors);
  try {
    start();
  } catch (const Error& failed) {
    fail_outcome(test_.outcome, failed.what());
  }
  pinning.release();
}

PlainRun::~PlainRun() {
  if (child_ && (pipe_ || !child_->poll())) kill();
}

void PlainRun::start() {
  os::Pipe pipe = os::make_pipe();
  os::Spawn& how = test_.how;
  how.output = how.errors = pipe.write.get();
  how.own_group = true;
  try {
    child_.emplace(os::spawn(how));
  } catch (const Error&) {
    if (!is_bare_script(how.arguments.at(0))) throw;
    how.arguments.insert(how.arguments.begin(), "/bin/sh");
    child_.emplace(os::spawn(how));
  }
  pipe_ = std::move(pipe.read);
}

int PlainRun::descriptor() { return pipe_ ? pipe_.get() : child_ ? child_->exit_descriptor() : -1; }

std::optional<Clock::time_point> PlainRun::deadline() {
  if (descriptor() < 0) return Clock::now() + std::chrono::milliseconds(child_ ? 1 : 0);
  return killed_at_ ? killed_at_ : watch_.next_deadline();
}

void PlainRun::read_output() {
  static std::array<char, std::size_t{64} << 10> buffer;
  const std::string_view bytes(buffer.data(), os::read_some(pipe_.get(), buffer));
  if (bytes.empty()) pipe_.close();
  output_.add(bytes);
  watch_.add_output(bytes);
  if (relay_) os::write_all(*relay_, bytes);
}

void PlainRun::kill() {
  // Some may have left its group, and some its tree.
  const std::vector<os::ProcessInfo> below = os::descendants(child_->id());
  os::signal_group(child_->id(), os::kill_signal);
  child_->signal(os::kill_signal);
  for (const os::ProcessInfo& process : below) os::send_signal(process.id, os::kill_signal);
  pipe_.close();
}

void PlainRun::interrupt(int signal) {
  if (!child_ || killed_at_) return;
  os::signal_group(child_->id(), signal);
  killed_at_ = Clock::now() + std::chrono::seconds(2);
}

std::optional<Outcome> PlainRun::poll(bool is_readable) {
  if (!child_) return std::move(test_.outcome);
  // Its end may have come long ago, behind its last output, and it must not then count as late.
  constexpr int most_reads = 4;
  for (int reads = 0; pipe_ && is_readable && reads < most_reads; ++reads) {
    read_output();
    os::Interest more{pipe_.get()};
    if (pipe_) os::wait_for({&more, 1}, {});
    is_readable = more.ready;
  }
  if (auto status = pipe_ ? std::nullopt : child_->poll()) {
    if (killed_at_ || watch_.timeout()) os::signal_group(child_->id(), os::kill_signal);
    return finish(*status);
  }
  const int signal =
      killed_at_ ? (Clock::now() < *killed_at_ ? 0 : os::kill_signal) : watch_.signal_due();
  if (signal == os::kill_signal) {
    kill();
    return finish(child_->wait());
  }
  if (signal != 0) child_->signal(signal);
  return std::nullopt;
}

Outcome PlainRun::finish(const os::ExitStatus& status) {
  Outcome outcome = std::move(test_.outcome);
  outcome.duration_ms = milliseconds_in(Clock::now() - started_);
  outcome.status = Status::passed;
  const auto fail = [&](FailureKind kind, std::string message) {
    fail_outcome(outcome, std::move(message));
    outcome.failures.back().kind = kind;
  };
  if (killed_at_) {
    fail(FailureKind::error, "its last run was interrupted");
    outcome.status = Status::stale;
  } else if (const std::optional<Failure>& late = watch_.timeout()) {
    fail(FailureKind::timeout, late->message);
  } else if (status.signal != 0 || status.code == os::ExitStatus::unknown) {
    fail(FailureKind::crash, crash_failure(status).message);
  } else {
    take_verdict_of_properties(outcome, test_.properties, watch_.sightings(status.code));
  }
  outcome.output = output_.text();
  if (outcome.status != Status::failed) outcome.output = abridged_passing_output(outcome.output);
  return outcome;
}

}  // namespace assay::detail
