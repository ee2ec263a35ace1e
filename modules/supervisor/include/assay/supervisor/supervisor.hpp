// Runs tests one at a time, each in a process and a TMPDIR of its own, and says how each ended. It
// takes over this process's children and signals, so there is one to a process: the test
// executable that CTest starts, or a job of `assay run`.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "assay/supervisor/assignment.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/affinity.hpp"

namespace assay::detail {

class StartedProcess;

class Supervisor {
 public:
  /// With `is_test_executable`, a test that has no warm parent is a fork of this process.
  Supervisor(Relay relay, bool is_test_executable);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Runs the test, again if a part of it ended its process, and saves its outcome unless rows are
  /// still to run. A test that cannot be started has failed. Gives nothing in a fork of this
  /// process, which is now the test's: destroy the supervisor, and go on into the program.
  /// `while_running` is called every `watch_period` of a test's life.
  std::optional<RunResult> run(const Suite& suite, const Assignment& assignment,
                               FunctionRef<void()> while_running = {});

  // For `run_with_properties`. The last two are for use in `while_running`.
  OutputPipe& output() { return output_; }
  void signal_test(int signal) const;
  void stop_test(Failure reason) { stop_reason_ = std::move(reason); }

  /// For `assay interleave`: the id of the running test's process, or 0, and its journal's slate.
  int test_process() const { return journal_->writer(); }
  char* slate() { return journal_ ? journal_->slate() : nullptr; }

  bool was_interrupted() { return interrupts_.received() != 0; }

 private:
  /// Adds to `result` all but the outcome.
  std::optional<Attempt> run_once(const Suite& suite, const Assignment& assignment,
                                  Request& request, RunResult& result,
                                  FunctionRef<void()> while_running);
  /// Makes the folders and the journal ready, and settles the request's warm point.
  void prepare(const Suite& suite, const Assignment& assignment, Request& request);
  /// These two give false in a fork of this process.
  bool start(const Suite& suite, const Assignment& assignment, const Request& request);
  bool start_fork(const os::Spawn& how);
  void start_program(os::Spawn how, const Suite& suite, const Request& request);
  /// Ends all but a warm parent that can serve again, and names those that the test left running.
  std::vector<std::string> end_processes(const Suite& suite, const Request& request);
  void empty_temporary_folder(OutcomeBuilder& builder);

  os::Interrupts interrupts_;
  bool is_test_executable_;
  os::Pinning pinning_;
  OutputPipe output_;
  std::optional<Failure> stop_reason_;
  std::unique_ptr<Journal> journal_;
  std::optional<os::TemporaryFolder> temporary_;
  std::optional<WorkingFolder> working_;
  std::optional<SanitizerReports> reports_;
  std::unique_ptr<StartedProcess> process_;
  /// The warm starts that executables have declined.
  std::set<std::string> declined_;
};

}  // namespace assay::detail
