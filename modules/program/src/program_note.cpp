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

constexpr std::chrono::milliseconds first_note_interval{20};
constexpr std::chrono::milliseconds longest_note_interval{1000};
/// Every version of every note takes room in the test's journal, which must not fill. Past this
/// many bytes a note has its first line only.
constexpr std::size_t note_budget = 64 << 20;

/// The notes of the programs that ended last in one scope.
struct RetiredNotes {
  static constexpr std::size_t kept = 8;
  std::mutex mutex;
  std::deque<std::uint64_t> ids;
};

}  // namespace

ProgramNote::ProgramNote()
    : id_(new_note_id()), interval_(first_note_interval), due_(Clock::now() + interval_) {}

void ProgramNote::keep_current(const RunningProgram& program, RunningProgram::Wait& wait,
                               FunctionRef<std::string()> describe) {
  const std::size_t bytes = program.out().size() + program.err().size();
  if (bytes == bytes_noted_) return;
  const auto now = Clock::now();
  if (now < due_) {
    wait.until = std::min(wait.until, due_);
    return;
  }
  write(describe);
  bytes_noted_ = bytes;
  due_ = now + interval_;
  interval_ = std::min(interval_ + std::chrono::milliseconds(1), longest_note_interval);
}

void ProgramNote::write(FunctionRef<std::string()> describe) const {
  const OwnWork own_work;
  static std::atomic<std::size_t> spent = 0;
  std::string text = describe();
  if ((spent += text.size()) > note_budget) text.resize(std::min(text.size(), text.find('\n')));
  set_note(id_, std::move(text));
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
  return fmt::format(
      "`{}` {}{}{}", program.title(), status ? "ended with " + status->describe() : "was running",
      show_stream_briefly("out", program.out()), show_stream_briefly("err", program.err()));
}

void fail_at(Position position, Failure failure) {
  const OwnWork own_work;
  failure.file = locate_source(position.file);
  failure.line = position.line;
  fail(failure);
}

}  // namespace assay::detail
