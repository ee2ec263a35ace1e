#include "running_program.hpp"

#include <algorithm>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/isolation.hpp"
#include "launch.hpp"

namespace assay::detail {
namespace {

constexpr std::chrono::milliseconds memory_check_interval{10};
/// The most that a pipe can be made to hold. One turn reads no more, so that a program that never
/// stops printing cannot keep its limits from being checked.
constexpr std::size_t largest_pipe = 1 << 20;

}  // namespace

Clock::time_point deadline_after(std::chrono::milliseconds limit) {
  return limit.count() == 0 ? Clock::time_point::max() : Clock::now() + as_time_limit(limit);
}

void RunningProgram::Wait::sleep() {
  using std::chrono::microseconds;
  os::wait_for(interests, until == Clock::time_point::max()
                              ? microseconds(-1)
                              : std::max(ceil<microseconds>(until - Clock::now()), {}));
}

RunningProgram::RunningProgram(os::Spawn how, const Command& command, Streams streams)
    : title_(title_of(command)),
      pending_input_(command.input),
      input_is_whole_(!streams.keep_input_open),
      child_(start(std::move(how), streams)),
      time_limit_(scaled(command.timeout)),
      memory_limit_(command.memory_limit),
      deadline_(deadline_after(time_limit_)) {
  if (memory_limit_ > 0) next_memory_check_ = Clock::now() + memory_check_interval;
  feed();
}

os::Child RunningProgram::start(os::Spawn how, Streams streams) {
  if (!input_is_whole_ || !pending_input_.empty()) {
    input_ = os::make_input_pipe();
    how.input = input_.read.get();
  }
  os::Pipe output = os::make_pipe();
  os::Pipe errors = streams.errors_to_output ? os::Pipe{} : os::make_pipe();
  how.output = output.write.get();
  how.errors = errors.write ? errors.write.get() : how.output;
  os::Child child = os::spawn(how);

  out_.pipe = std::move(output.read);
  err_.pipe = std::move(errors.read);
  os::set_blocking(out_.pipe.get(), false);
  if (err_.pipe) os::set_blocking(err_.pipe.get(), false);
  return child;
}

RunningProgram::Wait RunningProgram::next_wait() {
  Wait wait;
  wait.interests[Wait::output].descriptor = out_.pipe.get();
  wait.interests[Wait::errors].descriptor = err_.pipe.get();
  if (status_) return wait;

  if (input_sent_ < pending_input_.size()) {
    wait.interests[Wait::input] = {.descriptor = input_.write.get(), .for_writing = true};
  }
  if (!killed_) wait.until = std::min(deadline_, next_memory_check_);
  wait.interests[Wait::end].descriptor = child_.exit_descriptor();
  if (wait.interests[Wait::end].descriptor < 0) {
    wait.until = std::min(wait.until, Clock::now() + std::chrono::milliseconds(1));
  }
  return wait;
}

void RunningProgram::advance(const Wait& wait) {
  if (wait.interests[Wait::output].ready) out_.collect();
  if (wait.interests[Wait::errors].ready) err_.collect();
  if (status_) return;

  feed();
  const os::Interest& end = wait.interests[Wait::end];
  if (end.ready || end.descriptor < 0) status_ = child_.poll();
  if (status_) {
    finish();
  } else if (!killed_) {
    enforce_limits();
  }
}

void RunningProgram::Collected::collect() {
  std::array<char, 1 << 16> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (const std::size_t most = bytes.size() + largest_pipe; pipe && bytes.size() <= most;) {
    const std::optional<std::size_t> count = os::read_arrived(pipe.get(), buffer);
    if (!count) return;
    if (*count == 0) pipe.close();
    bytes.append(buffer.data(), *count);
  }
}

void RunningProgram::write(std::string_view bytes) {
  if (!status_) pending_input_ += bytes;
}

void RunningProgram::feed() {
  if (!input_.write) return;
  if (input_sent_ < pending_input_.size()) {
    input_sent_ +=
        os::write_some(input_.write.get(), std::string_view(pending_input_).substr(input_sent_));
  }
  if (input_sent_ < pending_input_.size()) return;
  pending_input_.clear();
  input_sent_ = 0;
  if (input_is_whole_) input_ = {};
}

void RunningProgram::finish() {
  out_.collect();
  err_.collect();
  input_ = {};
  // A peak between two checks is seen here, unless it may be the one inherited from this process.
  const std::int64_t peak = status_->peak_memory_bytes;
  if (memory_limit_ > 0 && !killed_ && peak > memory_limit_ && peak > os::own_peak_memory_bytes()) {
    fail_for_memory(peak);
  }
}

void RunningProgram::enforce_limits() {
  const Clock::time_point now = Clock::now();
  if (now >= deadline_) {
    failure_ = {.kind = FailureKind::timeout,
                .message = fmt::format("timeout: exceeded {} ms, the limit of `{}`",
                                       time_limit_.count(), title_)};
    kill();
  } else if (now >= next_memory_check_) {
    const std::int64_t used = memory_.resident_bytes(memory_limit_);
    next_memory_check_ = Clock::now() + memory_check_interval;
    if (used > memory_limit_) {
      fail_for_memory(used);
      kill();
    }
  }
}

void RunningProgram::fail_for_memory(std::int64_t used) {
  failure_ = {.kind = FailureKind::memory,
              .message = fmt::format("memory: exceeded {} bytes, the limit of `{}`; it used {}",
                                     memory_limit_, title_, used)};
}

void RunningProgram::kill() {
  if (status_) return;
  // Stopped first: it can then start no more, and its children are still its own.
  child_.pause();
  for (const os::ProcessInfo& process : os::descendants(id()))
    os::send_signal(process.id, os::kill_signal);
  child_.signal(os::kill_signal);
  killed_ = true;
}

void RunningProgram::abandon(std::string_view reason) {
  out_.pipe.close();
  err_.pipe.close();
  if (!status_) {
    child_.signal(os::kill_signal);
    status_ = os::ExitStatus{.signal = os::kill_signal};
  }
  failure_ = Failure{.message = fmt::format("lost track of `{}`: {}", title_, reason)};
}

ProgramOutput RunningProgram::result() const {
  constexpr int signal_base = 128;
  const os::ExitStatus& end = status_.value();
  return {.status = end.signal == 0 ? end.code : signal_base + end.signal,
          .signal = end.signal,
          .out = out_.bytes,
          .err = err_.bytes};
}

ProgramOutput RunningProgram::take_result() {
  std::string out = std::exchange(out_.bytes, {});
  std::string err = std::exchange(err_.bytes, {});
  ProgramOutput output = result();
  output.out = std::move(out);
  output.err = std::move(err);
  return output;
}

}  // namespace assay::detail
