#include "background_program.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/threads.hpp"

namespace assay::detail {

BackgroundProgram::BackgroundProgram(std::unique_ptr<RunningProgram> program, Position position)
    : end_seen(program->status().has_value()),
      program_(std::move(program)),
      position_(position),
      owner_(os::process_id()),
      interruptions_(os::make_pipe()) {
  os::set_blocking(interruptions_.write.get(), false);
  thread_ = os::start_background_thread([this] { take_turns(); });
}

BackgroundProgram::~BackgroundProgram() {
  {
    const std::lock_guard lock(mutex_);
    leaving_ = true;
  }
  os::write_all(interruptions_.write.get(), "!");
  thread_.join();
}

bool BackgroundProgram::belongs_to_this_process() const { return owner_ == os::process_id(); }

std::unique_lock<std::mutex> BackgroundProgram::lock_as_owner() {
  if (!belongs_to_this_process()) {
    throw error("cannot use the Process of `{}` in a fork of the process that started it",
                program_->title());
  }
  return std::unique_lock(mutex_);
}

void BackgroundProgram::change(FunctionRef<void(RunningProgram&)> action) {
  const auto lock = lock_as_owner();
  action(*program_);
  os::write_some(interruptions_.write.get(), "!");
}

BackgroundProgram::Waited BackgroundProgram::wait_until(
    Clock::time_point deadline, FunctionRef<bool(const RunningProgram&)> done) {
  auto lock = lock_as_owner();
  while (true) {
    if (done && done(*program_)) return Waited::done;
    if (program_->status()) return Waited::ended;
    if (Clock::now() >= deadline) return Waited::late;
    changed_.wait_until(lock, deadline);
  }
}

void BackgroundProgram::report() {
  auto lock = lock_as_owner();
  note_.write([&] { return describe_program(*program_); });
  std::optional<Failure> failure = program_->take_failure();
  lock.unlock();
  if (failure) fail_at(position_, std::move(*failure));
}

void BackgroundProgram::report_unseen_crash() {
  const auto end = look([](const RunningProgram& program) { return program.status(); });
  if (!end || std::exchange(end_seen, true)) return;
  if (!os::is_crash_signal(end->signal) || signals_sent.contains(end->signal)) return;
  fail_at(position_,
          {.kind = FailureKind::crash,
           .message = fmt::format("`{}` crashed in the background with {}\n"
                                  "If the test expects that, call wait() and check the signal.",
                                  program_->title(), end->describe())});
}

void BackgroundProgram::take_turns() {
  using Wait = RunningProgram::Wait;
  std::unique_lock lock(mutex_);
  while (!leaving_ && (!program_->status() || program_->has_open_output())) {
    try {
      Wait wait = program_->next_wait();
      wait.interests[Wait::interruption].descriptor = interruptions_.read.get();
      if (!program_->status()) {
        note_.keep_current(*program_, wait, [&] { return describe_program(*program_); });
      }
      lock.unlock();
      wait.sleep();
      lock.lock();
      if (std::array<char, 256> ignored{}; wait.interests[Wait::interruption].ready) {
        os::read_some(interruptions_.read.get(), ignored);
      }
      const bool was_running = !program_->status();
      program_->advance(wait);
      if (was_running && program_->status()) {
        note_.write([&] { return describe_program(*program_); });
      }
    } catch (const std::exception& problem) {
      if (!lock) lock.lock();
      program_->abandon(problem.what());
    }
    changed_.notify_all();
  }
}

}  // namespace assay::detail
