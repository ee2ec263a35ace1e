#include "assay/program/transcript.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "output_text.hpp"
#include "program_note.hpp"
#include "transcript_shell.hpp"
#include "transcript_text.hpp"

namespace assay::detail {
namespace {

/// A shell that ends with this status asks for its transcript to be skipped.
constexpr int skip_status = 80;
/// cram waits for every job that holds the output open, and so for ever for a forgotten server.
constexpr std::chrono::seconds longest_wait_for_jobs{2};

/// A word that no command will print, and no longer than cram's.
std::string new_marker() {
  const auto now = Clock::now().time_since_epoch().count();
  return fmt::format("ASSAY{:012x}", stable_hash(std::to_string(now)) >> 16U);
}

/// Collects what background jobs print after the shell has ended.
void wait_for_jobs(RunningProgram& shell) {
  const auto deadline = deadline_after(scaled(longest_wait_for_jobs));
  while (shell.has_open_output() && Clock::now() < deadline) {
    RunningProgram::Wait wait = shell.next_wait();
    wait.until = deadline;
    wait.sleep();
    shell.advance(wait);
  }
}

class TranscriptRun {
 public:
  TranscriptRun(const Suite& suite, const std::string& path, const std::string& text)
      : path_(path),
        name_(package_relative(path, suite.package_dir)),
        text_(text),
        transcript_(text),
        shell_(suite, path),
        is_for_windows_(suite.is_for_windows) {}

  void run() {
    RunningProgram shell(
        shell_.launch(),
        {.program = "sh", .input = TranscriptShell::input_for(transcript_.script(marker_))},
        {.errors_to_output = true});
    ProgramNote note;
    follow_to_end(shell, note, [&] { return describe_progress(shell.out()); });
    if (shell.has_open_output()) {
      note.write([] { return "a background job was holding the transcript's output open"; });
      wait_for_jobs(shell);
    }
    note.write([] { return std::string(); });

    const os::ExitStatus end = shell.status().value();
    std::string printed = TranscriptShell::as_under_cram(shell.out());
    if (is_for_windows_) printed = replace_all(printed, "\r\n", "\n");
    std::vector<StepOutput> outputs = Transcript::split_output(printed, marker_);
    const std::size_t steps = transcript_.steps().size();
    if (end.code == skip_status) {
      const std::string_view said = trim(outputs.back().bytes);
      skip(said.empty() ? "the transcript ran `exit 80`" : std::string(said));
    } else if (outputs.size() > steps ||
               (outputs.size() == steps && end.succeeded() && !hides_marker(shell.out()))) {
      // With no entry to spare, the last command was an `exit` or an `exec`. Either way cram takes
      // the last byte for the newline of its last marker.
      if (outputs.back().bytes.ends_with('\n')) outputs.back().bytes.pop_back();
      compare(outputs);
    } else {
      fail_unfinished(outputs, end);
    }
  }

 private:
  /// Whether the last step's end was reported, though out of its turn.
  bool hides_marker(std::string_view output) const {
    return output.find(fmt::format("{} {} ", marker_, transcript_.steps().size() - 1)) !=
           std::string_view::npos;
  }

  /// The first line of the command whose end has not been reported.
  Transcript::Line command_after(const std::vector<StepOutput>& outputs) const {
    const auto& steps = transcript_.steps();
    const auto& command = steps[std::min(outputs.size(), steps.size()) - 1].command;
    return command.empty() ? Transcript::Line{.text = "", .raw = "", .number = 1} : command.front();
  }

  std::string describe_progress(std::string_view output) const {
    const std::vector<StepOutput> outputs = Transcript::split_output(output, marker_);
    const Transcript::Line command = command_after(outputs);
    return fmt::format("{}:{} was running: {}{}", path_, command.number, trim(command.text),
                       show_stream_briefly("out", outputs.back().bytes));
  }

  /// An update would only write down the shell's complaints about the carriage returns.
  bool failed_for_line_ends() const {
    const Transcript::Line* line = transcript_.command_with_carriage_return();
    if (line == nullptr) return false;
    fail({.message =
              "the transcript mixes LF and CRLF line ends, and the shell takes this CR for part "
              "of the command\nSave it with one kind.",
          .file = path_,
          .line = line->number});
    return true;
  }

  void fail_unfinished(const std::vector<StepOutput>& outputs, const os::ExitStatus& end) const {
    if (failed_for_line_ends()) return;
    const Transcript::Line command = command_after(outputs);
    fail({.message = fmt::format(
              "the shell ended with {} and never came back from this command: {}{}\n"
              "Put an `exit` in parentheses, and continue a command with \"> \".",
              end.describe(), trim(command.text), show_stream_briefly("out", outputs.back().bytes)),
          .file = path_,
          .line = command.number});
  }

  void compare(const std::vector<StepOutput>& outputs) const {
    Transcript::Rewrite rewrite = transcript_.rewrite(outputs, shell_.changing_paths());
    SnapshotRecord snapshot{.form = SnapshotRecord::Form::transcript, .path = name_};
    if (rewrite.text == text_) {
      record(snapshot);
      return;
    }
    if (failed_for_line_ends()) return;
    const auto difference = std::ranges::mismatch(text_, rewrite.text).in1;
    const auto last = text_.end() - 1;
    rewrite.complaints.push_back(fmt::format("To accept the new output{}", update_advice));
    fail({.kind = FailureKind::snapshot,
          .message = fmt::format("the output differs from the transcript {}\n{}", name_,
                                 join(rewrite.complaints, "\n")),
          .file = path_,
          .line = 1 + static_cast<int>(std::count(text_.begin(), std::min(difference, last), '\n')),
          .diff = unified_diff(text_, rewrite.text)});
    snapshot.state = SnapshotRecord::State::different;
    snapshot.source_hash = hash_text(text_);
    snapshot.expected = text_;
    snapshot.actual = std::move(rewrite.text);
    record(snapshot);
  }

  const std::string& path_;
  std::string name_;
  const std::string& text_;
  Transcript transcript_;
  TranscriptShell shell_;
  bool is_for_windows_;
  std::string marker_ = new_marker();
};

}  // namespace

void run_transcript(const Suite& suite, const std::string& path) {
  try {
    const std::string text = os::read_file(path);
    if (os::is_windows) {
      skip("transcripts need a POSIX shell, which Windows lacks");
    } else if (text.empty()) {
      skip("the transcript is empty");
    } else {
      TranscriptRun(suite, path, text).run();
    }
  } catch (const std::runtime_error& problem) {
    fail({.message = fmt::format("cannot run the transcript: {}", problem.what()),
          .file = path,
          .line = 1});
  }
}

}  // namespace assay::detail
