#include "power_cut_runs.hpp"

#include <array>
#include <mutex>

#include "assay/base/error.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/reporting.hpp"
#include "laying_out.hpp"
#include "recorder.hpp"

namespace assay::detail {
namespace {

struct CheckOrder {
  Tree state;
  bool action_returned = false;
};

void fields(Archive& archive, CheckOrder& order) {
  archive.field("state", order.state);
  archive.field("action_returned", order.action_returned);
}

/// The slate: a recording, or else why there is none.
struct RecordingSlate {
  bool is_recorded;
  std::size_t size;
  std::array<char, 3 * Recorder::capacity> bytes;
};

/// Takes the events of all threads. It is never destroyed, since one may be on its way in.
struct Listening {
  std::mutex mutex;
  Recorder* recorder = nullptr;
  std::string problem;
  int process = 0;
};

Listening& listening() {
  static auto* const instance = new Listening();
  return *instance;
}

void pass_to_recorder(const FileEvent& event) {
  thread_local bool is_recorders_own = false;
  Listening& state = listening();
  if (is_recorders_own || state.process != os::process_id()) return;
  const OwnWork exempt;
  const std::lock_guard lock(state.mutex);
  is_recorders_own = true;
  try {
    if (state.recorder != nullptr && state.problem.empty()) state.recorder->hear(event);
  } catch (const std::exception& problem) {
    state.problem = problem.what();
  }
  is_recorders_own = false;
}

void listen_with(Recorder* recorder) {
  Listening& state = listening();
  const std::lock_guard lock(state.mutex);
  state.recorder = recorder;
  if (recorder != nullptr) state.process = os::process_id();
  file_listener = recorder != nullptr ? pass_to_recorder : nullptr;
}

void record_into(RecordingSlate& slate, const std::string& folder, FunctionRef<void()> action) {
  std::string answer;
  try {
    Recorder recorder(folder);
    listen_with(&recorder);
    guard(action);
    listen_with(nullptr);
    if (!listening().problem.empty()) throw Error(std::exchange(listening().problem, {}));
    answer = to_binary(std::move(recorder).finish());
    slate.is_recorded = true;
  } catch (const std::exception& problem) {
    answer = problem.what();
  }
  slate.size = answer.copy(slate.bytes.data(), slate.bytes.size());
}

}  // namespace

PowerCutRuns::PowerCutRuns(const std::string& folder, FunctionRef<void()> action,
                           FunctionRef<void(PowerCut)> check)
    : folder_(folder),
      action_(action),
      check_(check),
      runs_([this](std::string_view input, char* slate) { serve(input, slate); },
            sizeof(RecordingSlate)) {}

Outcome PowerCutRuns::record(Recording& recording) {
  auto& slate = *reinterpret_cast<RecordingSlate*>(runs_.slate());
  Outcome outcome = runs_.run({}, true);
  if (outcome.status != Status::passed) return outcome;
  const std::string_view answer(slate.bytes.data(), slate.size);
  if (!slate.is_recorded) throw Error(std::string(answer));
  recording = from_binary<Recording>(answer);
  return outcome;
}

Outcome PowerCutRuns::check(Tree state, PowerCut cut) {
  return runs_.run(to_binary(CheckOrder{std::move(state), cut.action_returned}), false);
}

// A new process has run the test's set-up again, and may have a folder of its own. So it is here
// that the state is laid out.
void PowerCutRuns::serve(std::string_view input, char* slate) {
  const std::string folder = os::real_path(folder_);
  if (input.empty()) return record_into(*reinterpret_cast<RecordingSlate*>(slate), folder, action_);
  const auto order = from_binary<CheckOrder>(input);
  lay_out(order.state, folder);
  check_({order.action_returned});
}

}  // namespace assay::detail
