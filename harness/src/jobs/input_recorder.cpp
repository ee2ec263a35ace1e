#include "input_recorder.hpp"

#include <algorithm>

#include "../scale/inputs.hpp"
#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

/// What is the process's own, holds nothing, or is a coverage count that each run adds to.
bool is_no_input(const std::string& path) {
  static const Pattern of_the_process(
      R"(^/proc/?$|^/proc/(self|thread-self|\d+)(/|$)|^/dev/(null|zero|u?random|tty|std(in|out|err)|fd/\d+)$)"
      R"(|\.(gcda|profraw)$)");
  return of_the_process.matches(path);
}

bool is_in_own_sandbox(const std::string& path) {
  return path.find(fmt::format("/assay-{}-", os::process_id())) != std::string::npos;
}

}  // namespace

InputRecorder& InputRecorder::start() {
  static auto* const recorder = new InputRecorder();
  recorder->is_watching_ = os::watch_file_uses([](const os::FileUse& use) { recorder->take(use); });
  return *recorder;
}

void InputRecorder::begin(const std::vector<std::string>& data, const std::string& scratch) {
  Seen fresh{.inputs = {.is_complete = is_watching_},
             .scratch = scratch.empty() ? "" : os::real_path(scratch)};
  for (const std::string& path : data)
    fresh.data.emplace_back(path, InputStates().of(InputKind::tree, path));
  const std::scoped_lock lock(mutex_);
  seen_ = std::move(fresh);
}

AnswerInputs InputRecorder::take_files(const std::string& scratch) {
  // A warm parent is running already.
  Seen next{.inputs = {.is_complete = is_watching_}, .scratch = scratch, .programs = 1};
  const std::scoped_lock lock(mutex_);
  return std::exchange(seen_, std::move(next)).inputs;
}

void InputRecorder::take(const os::FileUse& use) {
  using Kind = os::FileUse::Kind;
  const std::scoped_lock lock(mutex_);
  if (use.kind == Kind::starts) ++seen_.programs;
  if (use.kind == Kind::unknown || use.kind == Kind::is_denied) {
    seen_.inputs.was_disturbed |= use.kind == Kind::is_denied;
    seen_.inputs.is_complete = false;
  } else if (use.kind == Kind::opens_ring) {
    // CMake's event loop has one, which it uses for no file.
    seen_.inputs.is_complete &= use.path.ends_with("/ctest") || use.path.ends_with("/cmake");
  } else if (use.kind == Kind::makes) {
    seen_.made.insert(use.path);
  } else if (is_no_input(os::absolute_path(use.path)) || seen_.made.contains(use.path) ||
             seen_.programs == 0 || is_within(use.path, seen_.scratch)) {
    seen_.reads_any_variable |= use.path.ends_with("/environ");
  } else if (is_in_own_sandbox(use.path)) {
    for (const auto& [path, state] : std::exchange(seen_.data, {}))
      seen_.inputs.files.add(InputKind::tree, path, state);
  } else {
    take_file(use);
  }
}

void InputRecorder::take_file(const os::FileUse& use) {
  const std::string& path = use.path;
  const bool is_kernels = is_within(path, "/proc") || is_within(path, "/sys");
  if (!is_kernels || !os::is_regular_file(path)) add(InputKind::entry, path);
  if (use.kind == os::FileUse::Kind::looks || !os::exists(path)) return;
  if (os::is_folder(path)) {
    add(InputKind::names, path);
  } else if (!os::is_regular_file(path)) {
    seen_.inputs.is_complete = false;  // A device, a pipe or a server.
  } else if (is_kernels) {
    add(InputKind::contents, path);
  }
}

void InputRecorder::add(InputKind kind, const std::string& path) {
  if (!seen_.added.emplace(kind, path).second) return;
  seen_.inputs.files.add(kind, path, InputStates().of(kind, path));
}

AnswerInputs InputRecorder::finish(const std::optional<std::vector<std::string>>& variables,
                                   const os::EnvironmentChanges& changes) {
  Seen seen;
  {
    const std::scoped_lock lock(mutex_);
    std::swap(seen, seen_);
  }
  // The loader reads these before any watch has begun.
  std::set<std::string> names = {"LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT", "GLIBC_TUNABLES"};
  if (variables) names.insert(variables->begin(), variables->end());
  InputStates states;
  const auto add_variable = [&](InputKind kind, const std::string& name) {
    seen.inputs.variables.add(kind, name, states.of(kind, name, changes));
  };
  for (const std::string& name : names) add_variable(InputKind::variable, name);
  if (!variables || seen.reads_any_variable || seen.programs > 1)
    add_variable(InputKind::environment, "");
  seen.inputs.is_complete &= seen.programs > 0;
  return std::move(seen.inputs);
}

}  // namespace assay::detail
