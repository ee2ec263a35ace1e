#include "watch_loop.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "../change/contents.hpp"
#include "../report/console.hpp"
#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/terminal.hpp"
#include "droppable_run.hpp"
#include "saves.hpp"
#include "watch_keys.hpp"
#include "watch_scope.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

/// Each run enters the preset by itself, so this process keeps the variables that it had.
Project find_watched_project(const ProjectOptions& options) {
  os::EnvironmentChanges undoing;
  const std::vector<std::string> before = os::environment_with({});
  Project project = find_project(options);
  for (const std::string& entry : os::environment_with({}))
    undoing.push_back(entry.substr(0, entry.find('=', 1)));
  undoing.insert(undoing.end(), before.begin(), before.end());
  if (!options.preset.empty()) os::change_environment(undoing);
  return project;
}

class WatchLoop {
 public:
  WatchLoop(const WatchCall& call, const Project& project)
      : call_(call),
        place_{.build_dir = project.build_dir,
               .configuration = project.configuration,
               .no_build = true},
        console_(call.run.report.takes_standard_output()),
        scope_(call.run, project, call.ignored),
        tree_([this](const std::string& path) { return scope_.is_wanted(path); }),
        saves_([this](const std::string& path) { return scope_.is_input(path); },
               [](const std::string& path) {
                 return Contents::of_this_thread().look_at(path).content;
               }) {
    tree_.add(scope_.source_dir());
    widen_scope();
  }

  ExitCode run() {
    while (interrupts_.received() == 0 && take_keys()) {
      take_changes();
      if (const auto status = run_ ? run_->poll() : std::nullopt) finish_run(*status);
      if (!saves_.pending().empty()) outdate();
      const auto now = Clock::now();
      const bool is_settled = now >= last_change_ + settling || now >= wanted_since_ + 1s;
      if (now >= last_change_ + settling) saves_.settle();
      if (is_wanted_ && is_settled && !keys_.is_typing()) start_run();
      std::array<os::Interest, 4> news = {{{interrupts_.descriptor()},
                                           {tree_.descriptor()},
                                           {keyboard_->descriptor()},
                                           {run_ ? run_->descriptor() : -1}}};
      os::wait_for(news, now < last_change_ + 2 * settling ? 5ms : 100ms);
    }
    run_.reset();
    return is_green_ ? ExitCode::success : ExitCode::failure;
  }

 private:
  /// One save is several changes, and an editor may save several files.
  static constexpr auto settling = 30ms;

  void say(Ink ink, std::string_view text) const {
    console_.write(console_.palette().paint(ink, "watch: " + visible_line(text)) + "\n");
  }

  void show_keys() const {
    if (os::is_terminal(0))
      console_.write(console_.palette().paint(Ink::dim, watch_keys_help) + "\n");
  }

  std::string shown(std::set<std::string> paths) const {
    // A save by rename also makes and removes a file of the editor's.
    const auto is_there = [](const std::string& path) { return os::exists(path); };
    if (std::ranges::any_of(paths, is_there)) std::erase_if(paths, std::not_fn(is_there));
    return package_relative(*paths.begin(), scope_.source_dir()) +
           (paths.size() > 1 ? " and " + counted(paths.size() - 1, "other file") : "");
  }

  void widen_scope() try {
    for (const std::string& root : scope_.roots(find_project(place_))) tree_.add(root);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a run says what is wrong with the build
  }

  void take_changes() {
    for (const TreeChange& change : tree_.take_changes()) {
      // What a run prints may reach a file through a pipe, a moment later.
      if (!run_ && Clock::now() < ended_ + 250ms && saves_.is_output(change.path)) continue;
      saves_.take(change, run_.has_value());
      if (!run_ || scope_.is_input(change.path)) last_change_ = Clock::now();
    }
  }

  /// Drops the run at once. An object that is finished after a save would be newer than its
  /// source, so the next build would not compile it again.
  void outdate() {
    if (!std::exchange(is_wanted_, true)) wanted_since_ = Clock::now();
    is_green_ = false;
    if (!run_) return;
    run_.reset();
    say(Ink::yellow, "dropped the run");
  }

  void start_run() {
    constexpr std::size_t most_named = 20;
    std::vector<std::string> own = {"--one-run"};
    if (call_.run.project.build_dir.empty()) own.push_back("--build-dir=" + place_.build_dir);
    if (keys_.words()) own.emplace_back("--replace-words");
    for (const std::string& word : keys_.words().value_or(std::vector<std::string>()))
      own.push_back("--word=" + word);
    runs_only_failures_ = std::exchange(wants_only_failures_, false) && saves_.pending().empty();
    if (runs_only_failures_) own.emplace_back("--only-failures");
    for (const std::string& path : saves_.pending()) {
      if (own.size() < most_named) own.push_back("--saved=" + path);
    }
    std::vector<std::string> command = os::own_command_line();
    command.at(0) = executable_;
    command.insert(command.begin() + 2, own.begin(), own.end());

    console_.write("\n");
    say(Ink::bold, fmt::format("run {}{}", ++runs_,
                               saves_.pending().empty() ? "" : ", for " + shown(saves_.pending())));
    saves_.start_run();
    is_wanted_ = false;
    run_.emplace(std::move(command));
  }

  void finish_run(const os::ExitStatus& status) {
    take_changes();
    run_.reset();
    if (const std::set<std::string> outputs = saves_.finish_run(); !outputs.empty())
      say(Ink::dim, "each run changes " + shown(outputs) + ", so only a save between runs counts");
    widen_scope();
    if (!saves_.pending().empty()) return;
    const std::vector<std::string> words = keys_.words().value_or(call_.run.filters.words);
    const std::string part = runs_only_failures_ ? " (only the last failures)"
                             : words.empty()     ? ""
                                                 : fmt::format(" (only {})", join(words, " "));
    is_green_ = status.succeeded() && !runs_only_failures_;
    say(status.succeeded() ? Ink::green : Ink::red,
        fmt::format("run {} {}{}; waiting for a save", runs_,
                    status.succeeded() ? "passed" : "failed", part));
    show_keys();
    ended_ = Clock::now();
  }

  void review_snapshots() {
    if (run_) outdate();
    keyboard_.reset();
    os::Spawn how{.arguments = {executable_, "review", "-B", place_.build_dir},
                  .input = os::Spawn::inherit};
    if (!place_.configuration.empty()) how.arguments.push_back("--config=" + place_.configuration);
    os::spawn(how).wait();
    keyboard_.emplace();
    show_keys();
  }

  /// False for the key that quits.
  bool take_keys() {
    using Action = WatchKeys::Action;
    while (const std::optional<char> key = keyboard_->take()) {
      std::string echo;
      const Action action = keys_.take(*key, echo);
      if (action == Action::quit) return false;
      if (action == Action::review) review_snapshots();
      if (action == Action::help) show_keys();
      if (action == Action::stop || action == Action::run || action == Action::run_failures) {
        wants_only_failures_ = action == Action::run_failures;
        outdate();
      }
      console_.write(echo);
    }
    return true;
  }

  const WatchCall& call_;
  /// Taken at the start, since a build may replace the file.
  const std::string executable_ = os::own_executable();
  const ProjectOptions place_;
  const Console console_;
  os::Interrupts interrupts_;
  std::optional<os::Keyboard> keyboard_{std::in_place};
  WatchKeys keys_;
  WatchScope scope_;
  SourceTree tree_;
  Saves saves_;
  std::optional<DroppableRun> run_;
  int runs_ = 0;
  bool is_wanted_ = true;
  bool wants_only_failures_ = false;
  bool runs_only_failures_ = false;
  bool is_green_ = false;
  Clock::time_point last_change_;
  Clock::time_point wanted_since_;
  Clock::time_point ended_;
};

}  // namespace

ExitCode watch_project(const WatchCall& call) {
  check_call(call.run);
  const Project project = find_watched_project(call.run.project);
  if (project.is_pack()) throw Error("a pack has no sources to watch");
  return WatchLoop(call, project).run();
}

}  // namespace assay::detail
