#include "program_note.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "output_text.hpp"

namespace assay::detail {
namespace {

constexpr std::chrono::milliseconds note_interval{20};

/// The notes of the programs that ended last in one scope.
struct RetiredNotes {
  static constexpr std::size_t kept = 8;
  std::mutex mutex;
  std::deque<std::uint64_t> ids;
};

std::uint64_t next_note_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

ProgramNote::ProgramNote()
    : id_(next_note_id()), due_(RunningProgram::Clock::now() + note_interval) {}

void ProgramNote::keep_current(const RunningProgram& program, RunningProgram::Wait& wait,
                               FunctionRef<std::string()> describe) {
  const std::size_t bytes = program.out().size() + program.err().size();
  if (bytes == bytes_noted_) return;
  const auto now = RunningProgram::Clock::now();
  if (now < due_) {
    wait.until = std::min(wait.until, due_);
    return;
  }
  write(describe);
  bytes_noted_ = bytes;
  due_ = now + note_interval;
}

void ProgramNote::write(FunctionRef<std::string()> describe) const {
  const OwnWork own_work;
  set_note(id_, describe());
}

void ProgramNote::retire() const {
  Scope* scope = Scope::current();
  if (scope == nullptr) return;
  const OwnWork own_work;
  auto& retired = scope->state<RetiredNotes>();
  const std::lock_guard lock(retired.mutex);
  retired.ids.push_back(id_);
  if (retired.ids.size() > RetiredNotes::kept) {
    set_note(retired.ids.front(), {});
    retired.ids.pop_front();
  }
}

void follow_to_end(RunningProgram& program, ProgramNote& note,
                   FunctionRef<std::string()> describe) {
  while (!program.status()) {
    RunningProgram::Wait wait = program.next_wait();
    note.keep_current(program, wait, describe);
    wait.sleep();
    program.advance(wait);
  }
}

std::string describe_program(const RunningProgram& program) {
  const auto& status = program.status();
  return fmt::format("`{}` {}{}{}", program.title(),
                     status ? "ended with " + status->describe() : "was running",
                     show_stream_briefly("out", program.out()),
                     show_stream_briefly("err", program.err()));
}

void fail_at(Position position, Failure failure) {
  const OwnWork own_work;
  failure.file = locate_source(position.file);
  failure.line = position.line;
  fail(failure);
}

}  // namespace assay::detail
