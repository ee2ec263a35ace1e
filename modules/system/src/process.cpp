#include "assay/system/process.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <iostream>

#include "process_calls.hpp"

namespace assay::detail::os {

namespace {

std::atomic<unsigned> ended_children = 0;
void (*immediate_exit_handler)() = nullptr;
std::array<void (*)(), 4> last_handlers = {};

}  // namespace

Child::Child(Child&& other) noexcept
    : id_(std::exchange(other.id_, 0)),
      kept_(std::move(other.kept_)),
      exit_descriptor_(std::move(other.exit_descriptor_)),
      status_(other.status_) {}

Child::~Child() {
  if (id_ == 0 || status_) return;
  signal(kill_signal);
  reap(true);
}

std::optional<ExitStatus> Child::reap(bool waits) {
  if (!status_ && (status_ = ask_for_status(waits)))
    ended_children.fetch_add(1, std::memory_order_relaxed);
  return status_;
}

std::optional<ExitStatus> Child::poll() { return reap(false); }

ExitStatus Child::wait() { return reap(true).value_or(ExitStatus{.code = ExitStatus::unknown}); }

void Child::signal(int number) const {
  if (!status_) send_signal(id_, number);
}

unsigned children_waited_for() { return ended_children.load(std::memory_order_relaxed); }

void forget_children_waited_for() { ended_children = 0; }

Captured run_capturing(Spawn how) {
  Pipe pipe = make_pipe();
  how.output = pipe.write.get();
  if (how.errors == Spawn::inherit) how.errors = pipe.write.get();
  Child child = spawn(how);
  pipe.write.close();
  std::string output = read_to_end(pipe.read.get());
  return {child.wait(), std::move(output)};
}

void after_statics(void (*handler)()) {
  for (auto& place : last_handlers) {
    if (place == nullptr) place = handler;
    if (place == handler) return;
  }
}

void call_last_handlers() {
  for (const auto handler : last_handlers) {
    if (handler != nullptr) handler();
  }
}

void at_immediate_exit(void (*handler)()) { immediate_exit_handler = handler; }

void announce_immediate_exit() {
  if (immediate_exit_handler != nullptr) immediate_exit_handler();
}

void flush_streams() {
  static const std::ios_base::Init streams;  // The supervisor runs before the program's own.
  const auto flush = [](auto& stream) {
    // One that was told to throw is left to its owner.
    if (stream.exceptions() == std::ios::goodbit) stream.flush();
  };
  flush(std::cout);
  flush(std::cerr);
  flush(std::clog);
  flush(std::wcout);
  flush(std::wcerr);
  flush(std::wclog);
  std::fflush(nullptr);
}

}  // namespace assay::detail::os
