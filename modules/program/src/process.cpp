#include "assay/program/process.hpp"

#include <algorithm>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/system/ports.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "background_program.hpp"
#include "output_text.hpp"

namespace assay {
namespace detail {
namespace {

using Waited = BackgroundProgram::Waited;

/// Finds a text in a stream that grows, without searching the same bytes twice.
class StreamSearch {
 public:
  StreamSearch(std::string_view text, std::size_t& seen) : text_(text), seen_(seen), from_(seen) {}

  /// On success the stream counts as seen to the end of the text.
  bool found_in(const std::string& stream) {
    if (const std::size_t at = stream.find(text_, from_); at != std::string::npos) {
      seen_ = at + text_.size();
      return true;
    }
    if (stream.size() >= text_.size()) from_ = std::max(from_, stream.size() - text_.size() + 1);
    return false;
  }

 private:
  std::string_view text_;
  std::size_t& seen_;
  std::size_t from_;
};

/// Reports how a wait went; `goal` completes "before it" and "waiting until it".
bool conclude_wait(BackgroundProgram& background, Waited waited, std::string_view goal,
                   Process::Limit limit, Position position) {
  background.report();
  if (waited == Waited::done) return true;
  if (waited == Waited::ended) background.end_seen = true;
  fail_at(position, background.look([&](const RunningProgram& program) -> Failure {
    if (waited == Waited::ended) {
      return {.message = fmt::format("`{}` ended with {} before it {}", program.title(),
                                     program.status()->describe(), goal)};
    }
    return {.kind = FailureKind::timeout,
            .message = fmt::format("timeout: exceeded {} ms waiting until `{}` {}",
                                   scaled(limit).count(), program.title(), goal)};
  }));
  return false;
}

/// For what no descriptor announces. Asks often at first, since most servers start quickly.
Waited poll_until(BackgroundProgram& background, Process::Limit limit, FunctionRef<bool()> done) {
  const Clock::time_point deadline = deadline_after(scaled(limit));
  std::chrono::milliseconds pause(1);
  Waited waited = Waited::late;
  while (!done()) {
    if (waited == Waited::ended || Clock::now() >= deadline) return waited;
    waited = background.wait_until(std::min(deadline, Clock::now() + pause));
    pause = std::min(pause * 2, std::chrono::milliseconds(20));
  }
  return Waited::done;
}

void kill_and_wait(BackgroundProgram& background) {
  background.change([](RunningProgram& program) { program.kill(); });
  background.wait_until(Clock::time_point::max());
}

void terminate_tree(BackgroundProgram& background, Process::Limit grace) {
  std::vector<os::ProcessInfo> family;
  background.change([&](RunningProgram& program) {
    if (program.status()) return;
    family = os::descendants(program.id());
    program.signal(SIGTERM);
    for (const os::ProcessInfo& member : family) os::send_signal(member.id, SIGTERM);
  });
  if (grace.count() <= 0 || background.wait_until(deadline_after(scaled(grace))) == Waited::late) {
    kill_and_wait(background);
  }
  if (family.empty()) return;
  // They are orphans now. The name guards against an id that has been given out again.
  for (const os::ProcessInfo& process : os::all_processes()) {
    const auto member = std::ranges::find(family, process.id, &os::ProcessInfo::id);
    if (member != family.end() && member->name == process.name) {
      os::send_signal(process.id, os::kill_signal);
    }
  }
}

ProgramOutput result_of(BackgroundProgram& background) {
  background.end_seen = true;
  background.report();
  return background.look([](const RunningProgram& program) { return program.result(); });
}

}  // namespace
}  // namespace detail

using detail::RunningProgram;

Process::Process() = default;
Process::Process(std::unique_ptr<detail::BackgroundProgram> program)
    : program_(std::move(program)) {}
Process::Process(Process&& other) noexcept = default;

Process& Process::operator=(Process&& other) noexcept {
  Process replaced(std::move(other));
  std::swap(program_, replaced.program_);
  return *this;
}

Process::~Process() {
  if (!program_) return;
  if (!program_->belongs_to_this_process()) {
    static_cast<void>(program_.release());
    return;
  }
  const detail::OwnWork own_work;
  detail::guard([&] {
    detail::terminate_tree(*program_, default_grace);
    program_->report();
    program_->report_unseen_crash();
    program_->retire_note();
  });
}

int Process::id() const {
  return program_ ? program_->look([](const RunningProgram& program) { return program.id(); }) : 0;
}

bool Process::running() const {
  if (!program_) return false;
  if (program_->look([](const RunningProgram& program) { return !program.status(); })) return true;
  program_->end_seen = true;
  return false;
}

std::string Process::out() const {
  if (!program_) return {};
  return program_->look([](const RunningProgram& program) { return program.out(); });
}

std::string Process::err() const {
  if (!program_) return {};
  return program_->look([](const RunningProgram& program) { return program.err(); });
}

void Process::write(std::string_view bytes) {
  if (!program_) return;
  program_->change([&](RunningProgram& program) {
    if (program.input_is_closed()) {
      throw detail::error("cannot write to `{}`: close_input() or wait() has closed its input",
                          program.title());
    }
    program.write(bytes);
  });
}

void Process::close_input() {
  if (program_) program_->change([](RunningProgram& program) { program.close_input(); });
}

void Process::signal(int number) {
  if (!program_) return;
  program_->change([&](RunningProgram& program) {
    if (!program.status()) program_->signals_sent.insert(number);
    program.signal(number);
  });
}

bool Process::wait_for_output(std::string_view text, Limit limit, Position position) {
  if (!program_) return false;
  detail::StreamSearch in_out(text, program_->out_seen);
  detail::StreamSearch in_err(text, program_->err_seen);
  const auto waited = program_->wait_until(
      detail::deadline_after(detail::scaled(limit)), [&](const RunningProgram& program) {
        return in_out.found_in(program.out()) || in_err.found_in(program.err());
      });
  const std::string shown =
      detail::is_plain_text(text) ? std::string(text) : detail::escape_bytes(text);
  return detail::conclude_wait(*program_, waited, "printed \"" + shown + '"', limit, position);
}

std::string Process::read_line(Limit limit, Position position) {
  if (!program_) return {};
  const std::size_t start = program_->out_seen;
  detail::StreamSearch line_end("\n", program_->out_seen);
  std::string line;
  const auto waited = program_->wait_until(
      detail::deadline_after(detail::scaled(limit)), [&](const RunningProgram& program) {
        if (!line_end.found_in(program.out())) return false;
        line = program.out().substr(start, program_->out_seen - 1 - start);
        return true;
      });
  if (detail::os::is_windows && line.ends_with('\r')) line.pop_back();
  detail::conclude_wait(*program_, waited, "printed a whole line", limit, position);
  return line;
}

bool Process::wait_for_port(int port, Limit limit, Position position) {
  if (!program_) return false;
  const auto waited =
      detail::poll_until(*program_, limit, [&] { return detail::os::is_listened_on(port); });
  return detail::conclude_wait(*program_, waited, fmt::format("listened on port {}", port), limit,
                               position);
}

int Process::wait_for_port(Limit limit, Position position) {
  if (!program_) return 0;
  std::vector<int> ports;
  const auto waited = detail::poll_until(*program_, limit, [&] {
    if (running()) ports = detail::os::ports_of_tree(id());
    return !ports.empty();
  });
  return detail::conclude_wait(*program_, waited, "listened on a port", limit, position) ? ports[0]
                                                                                         : 0;
}

ProgramOutput Process::wait(Limit limit, Position position) {
  if (!program_) return {.status = ProgramOutput::not_started};
  close_input();
  const auto waited = program_->wait_until(detail::deadline_after(detail::scaled(limit)));
  if (waited == detail::Waited::late) {
    detail::kill_and_wait(*program_);
    detail::conclude_wait(*program_, waited, "ended", limit, position);
  }
  return detail::result_of(*program_);
}

ProgramOutput Process::stop(Limit grace) {
  if (!program_) return {.status = ProgramOutput::not_started};
  detail::terminate_tree(*program_, grace);
  return detail::result_of(*program_);
}

int free_port() { return detail::os::unused_port(); }

}  // namespace assay
