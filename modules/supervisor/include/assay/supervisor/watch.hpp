// Following one test's process to its end, and judging that end.
#pragma once

#include <optional>
#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {

/// A test's process, however it was started.
class RunningTest {
 public:
  virtual ~RunningTest() = default;
  /// Readable when `poll` may have news; negative when it must be asked now and then.
  virtual int descriptor() = 0;
  /// Never waits.
  virtual std::optional<os::ExitStatus> poll(bool has_news) = 0;
  virtual os::ExitStatus kill() = 0;
};

/// One that is a child of this process.
class ChildTest final : public RunningTest {
 public:
  explicit ChildTest(os::Child child) : child_(std::move(child)) {}
  int id() const { return child_.id(); }
  int descriptor() override { return child_.exit_descriptor(); }
  std::optional<os::ExitStatus> poll(bool /*has_news*/) override { return child_.poll(); }
  os::ExitStatus kill() override;

 private:
  os::Child child_;
};

struct Watch {
  Journal& journal;
  OutcomeBuilder& builder;
  OutputPipe& output;
  os::Interrupts* interrupts = nullptr;
  /// Called about every `watch_period`. A failure ends the test.
  FunctionRef<std::optional<Failure>()> watchdog = {};
};

inline constexpr std::chrono::milliseconds watch_period{10};

struct Ending {
  os::ExitStatus status;
  /// Why the supervisor ended it, when it did.
  std::optional<Failure> stopped_for = {};
  Clock::time_point at = Clock::now();
};

/// Feeds the builder and the output until the test ends, runs out of time or is interrupted.
Ending watch(RunningTest& test, const Watch& watched);

struct Judging {
  /// False for any program: it reports nothing, and its status is its verdict.
  bool reports_events = true;
  /// False where the process runs none of the user's code itself.
  bool shows_stack = true;
  bool name_frames = true;
  /// CTest's SKIP_RETURN_CODE. CTest cannot apply it, since it sees only the supervisor's status.
  std::optional<std::uint64_t> skip_status = {};
  SanitizerFindings reports = {};
};

/// Takes the output, adds the failure, if any, that the way a test's process ended amounts to, and
/// finishes the builder.
Attempt judge(const Ending& ending, const Watch& watched, Judging how);

}  // namespace assay::detail
