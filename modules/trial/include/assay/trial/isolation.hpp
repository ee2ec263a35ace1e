// Running a body apart from the test around it: what it reports is returned, and neither printed
// nor counted against that test. Properties, sweeps, rows and `assay::run` stand on this.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

/// Runs `body`, guarded, in a new scope, with the framework's reports intercepted. True if nothing
/// failed.
bool run_scope(Scope::Kind kind, std::string name, std::size_t row, FunctionRef<void()> body);

/// Runs `body` in this process, in a new scope with the current one's name. If the process ends
/// there, its supervisor runs the test again, and this call then returns that end without running
/// `body`. With no supervisor the program is over, and its status is not 0.
Outcome capture(FunctionRef<void()> body);

/// Memory whose start a supervisor hands on from a process that ended in `capture`.
class Slate {
 public:
  explicit Slate(std::size_t size);
  ~Slate();
  Slate(const Slate&) = delete;
  Slate& operator=(const Slate&) = delete;

  char* data() const { return data_; }
  /// After `capture`: whether its outcome, and now this memory too, are an earlier process's.
  bool recall(std::size_t size) const;

 private:
  std::shared_ptr<void> own_;
  char* data_ = nullptr;
};

/// While one lives, what the test prints is not shown yet.
class HeldOutput {
 public:
  HeldOutput();
  ~HeldOutput();
  HeldOutput(const HeldOutput&) = delete;
  HeldOutput& operator=(const HeldOutput&) = delete;

  /// Nor is it ever, under a supervisor.
  void drop();

 private:
  std::uint64_t pipe_ = 0;
};

/// While one lives, `report` is called if a process with no supervisor ends in `capture`.
class LastReport {
 public:
  explicit LastReport(FunctionRef<std::string()> report);
  ~LastReport();
  LastReport(const LastReport&) = delete;
  LastReport& operator=(const LastReport&) = delete;

 private:
  FunctionRef<std::string()> outer_;
};

struct Isolation {
  /// Of the outcome. Empty: the current scope's.
  std::string name = {};
  /// Zero means none. It is not scaled. `set_timeout` in the body replaces it.
  std::chrono::milliseconds limit = {};
  /// Naming frames takes tens of milliseconds. Without it a crash's `stack` has raw frames, which
  /// are equal for equal places.
  bool name_frames = true;
  /// Whether the run ends with the checks that a program's exit makes: its exit handlers, and the
  /// search for leaked mocks and memory. LeakSanitizer takes about 10 ms.
  bool checks_exit = true;
  /// Whether a new process, too, finds this one's files in the `temp_dir()` around the piece.
  bool shares_temp_dir = false;
};

/// Runs one piece of a test, any number of times, each in a process of its own. That is a fork
/// where a fork would lose nothing. Otherwise it is the executable started again, which runs the
/// test as far as this object's constructor, and the piece from there. A crash, an exit and the
/// time limit are failures, and the outcome has the piece's output.
class Isolator {
 public:
  /// It makes its own scope. Its input is plain data, and its slate outlives its process.
  using Serve = FunctionRef<void(std::string_view input, char* slate)>;
  /// Where a fork would lose something and a new process does not get as far as the piece.
  enum class LastResort { fork, this_process };

  /// Borrows `serve`.
  explicit Isolator(Serve serve, std::size_t slate_size = 0,
                    LastResort last_resort = LastResort::fork);
  ~Isolator();
  Isolator(const Isolator&) = delete;
  Isolator& operator=(const Isolator&) = delete;

  Outcome run(std::string input, const Isolation& how = {});
  /// In a new process only, which has nothing of what this one has done. Nothing if none gets
  /// there.
  std::optional<Outcome> run_afresh(std::string input, const Isolation& how = {});
  /// In this process, as any run is under a debugger.
  Outcome run_here(std::string_view input, const Isolation& how = {});

  /// What the last run left.
  char* slate();
  bool ran_here() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Whether this process is there for a piece, or a death test, that it is not running now. Nothing
/// that it reports counts, and an Isolator runs nothing and gives a pass with a slate of zeros.
bool is_on_errand();
/// Whether it has run that piece, and only goes on to tear down what it has set up.
bool has_done_errand();

/// One run of an Isolator. With a `name` the body is a test of its own.
Outcome isolate(FunctionRef<void()> body, const Isolation& how = {});

/// Whether a debugger was attached at the first call. Then no limit runs, and nothing is isolated.
bool is_debugged();
/// When the innermost time limit runs out, and how long it is, scaled. Nothing when there is none.
std::optional<Deadline> current_deadline();
/// `limit` times ASSAY_TIMEOUT_SCALE.
std::chrono::milliseconds scaled(std::chrono::milliseconds limit);
/// As `set_timeout`, but `limit` is scaled already, and no TestRunner hears of it.
void set_time_limit(std::chrono::milliseconds limit);
/// One more limit, for a generated case, or none. It leaves no event.
void set_case_deadline(std::optional<Deadline> deadline);

/// Fails the innermost scope if a check has failed in a process that the test forked.
void fail_for_forks();
/// In a death test's process, whose framework tells of no test: begins the running one.
void join_running_test();

}  // namespace assay::detail
