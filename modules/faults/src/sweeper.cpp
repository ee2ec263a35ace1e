#include "sweeper.hpp"

#include <algorithm>
#include <array>

#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {
namespace {

template <std::size_t size>
void keep_text(std::array<char, size>& room, std::string_view text) {
  room[text.copy(room.data(), size - 1)] = '\0';
}

/// What a run tells its sweep, on the slate that outlives the run's crash.
struct RunProgress {
  std::array<char, 64> call;
  std::size_t passed_over;
  std::size_t refused;
  bool reached_check;
  std::size_t trace_size;
  std::array<char, 32768> trace;
  std::array<char, 65536> left_open;  ///< A line for each.
  Suspects::Sightings sightings;

  void clear() {
    call[0] = left_open[0] = '\0';
    reached_check = false;
    refused = trace_size = sightings.count = 0;
  }
};

struct RunningAction {
  RunProgress* progress = nullptr;
  Suspects* suspects = nullptr;  ///< Null unless they are wanted.
};
constinit thread_local RunningAction running_action;

void remember_refusal(const char* call) {
  RunProgress& progress = *running_action.progress;
  if (progress.refused++ == 0) {
    keep_text(progress.call, call);
    progress.passed_over = file_meter.passed_over;
    progress.trace_size = os::take_stack_trace(progress.trace).size();
  } else if (running_action.suspects != nullptr) {
    running_action.suspects->consider(call, progress.sightings);
  }
}

using OpenFiles = std::vector<os::OpenFile>;

OpenFiles open_files() { return os::open_files_of(os::process_id()).value_or(OpenFiles()); }

/// The paths of those that were opened between the first two lists, and are still in the third.
std::string left_open(const OpenFiles& before, const OpenFiles& after, const OpenFiles& now) {
  std::string paths;
  for (const os::OpenFile& file : after) {
    // The descriptor that made a list is in it, and has no path.
    const auto is_it = [&](const os::OpenFile& other) {
      return other.handle == file.handle && !other.path.empty();
    };
    if (!file.path.empty() && std::ranges::none_of(before, is_it) &&
        std::ranges::any_of(now, is_it)) {
      paths += replace_all(file.path, "\n", "\\n") + "\n";
    }
  }
  return paths;
}

}  // namespace

Sweeper::Sweeper(Resource resource, int error, FunctionRef<void()> action,
                 FunctionRef<void()> check)
    : resource_(resource),
      error_(error),
      action_(action),
      check_(check),
      runs_([this](std::string_view input, char* slate) { serve(input, slate); },
            sizeof(RunProgress)) {}

SweepRun Sweeper::run(const RunOrder& order, bool name_frames) {
  RunProgress& progress = *reinterpret_cast<RunProgress*>(runs_.slate());
  progress.clear();
  // Under a debugger the run is in this process, which may be in another sweep's run.
  const RunningAction outer = running_action;
  Outcome outcome = runs_.run(bytes_of(&order), name_frames);
  running_action = outer;
  if (order.wants_suspects) suspects_.end_run(order.spared, progress.sightings);
  const std::vector<std::string_view> open = lines(progress.left_open.data());
  return {.budget = order.fault == Fault::refusal ? order.spared : progress.passed_over,
          .call = progress.call.data(),
          .trace = std::string(progress.trace.data(), progress.trace_size),
          .fault = order.fault,
          .is_lone = order.checks && order.most_refused == 1,
          .refused = progress.refused,
          .reached_check = progress.reached_check,
          .left_open = {open.begin(), open.end()},
          .outcome = std::move(outcome)};
}

void Sweeper::serve(std::string_view input, char* slate) {
  RunOrder order;
  read_bytes(input, &order);
  RunProgress& progress = *reinterpret_cast<RunProgress*>(slate);
  progress.clear();
  const auto list_files = [&] { return resource_ == Resource::files ? open_files() : OpenFiles(); };
  const OpenFiles before = list_files();

  running_action = {&progress, order.wants_suspects ? &suspects_ : nullptr};
  Meter& meter = meter_of(resource_);
  meter = {.armed = true,
           .fault = order.fault,
           .left = order.spared,
           .error = error_,
           .most_refused = order.most_refused,
           .on_refusal = remember_refusal};
  try {
    action_();
  } catch (...) {
    meter.armed = false;
    if (progress.refused == 0) throw;  // After a fault, throwing is a way to report it.
  }
  meter.armed = false;
  if (!order.checks) return;
  progress.reached_check = !Scope::current()->failed();
  const OpenFiles after = list_files();
  check_();
  keep_text(progress.left_open, left_open(before, after, list_files()));
}

}  // namespace assay::detail
