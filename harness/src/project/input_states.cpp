#include "input_states.hpp"

#include <algorithm>

#include "../scale/inputs.hpp"
#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

std::uint64_t state_of_variable(std::string_view name, const os::EnvironmentChanges& changes) {
  const auto value = os::variable_with(changes, name);
  return value ? quick_hash(*value) : 0;
}

std::uint64_t state_of_environment(const os::EnvironmentChanges& changes) {
  static const Pattern of_the_session(
      "^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|TMUX(_PANE)?|GPG_TTY|TERM_SESSION_ID|"
      "INVOCATION_ID|JOURNAL_STREAM|XDG_SESSION_ID|MAKE(FLAGS|LEVEL)|MFLAGS|MAKE_TERM(OUT|ERR)|"
      "CTEST_INTERACTIVE_DEBUG_MODE|ASSAY_(BUILD|WATCH_VARIABLES)|"
      "(SSH|VSCODE|KITTY|KONSOLE|GNOME_TERMINAL|WT)_[A-Z0-9_]+)=");
  std::uint64_t sum = 0;
  for (const std::string& entry : os::environment_with(changes)) {
    if (!of_the_session.matches(entry)) sum += quick_hash(entry);
  }
  return sum;
}

FileState chain_states(FileState states, FileState more) {
  return {chain_hash(states.content, more.content), chain_hash(states.stamp, more.stamp)};
}

FileState without_stamp(std::uint64_t content) { return {content, content}; }

FileState state_of_tree(InputKind kind, const std::string& path, std::set<std::string>& entered) {
  FileState state = Contents::of_this_thread().look_at(path);
  // A symlink may lead back up.
  if (!os::is_folder(path) || !entered.insert(os::real_path(path)).second) return state;
  Contents::of_this_thread().look_into(path);
  if (kind == InputKind::tree)
    state.stamp += static_cast<std::uint64_t>(os::status_changed_ns(path).value_or(0));
  for (const std::string& name : os::list_folder(path)) {
    const std::string entry = fmt::format("{}/{}", path, name);
    if (is_build_or_git_folder(entry)) continue;
    state = chain_states(chain_states(state, without_stamp(quick_hash(name))),
                         state_of_tree(kind, entry, entered));
  }
  return state;
}

FileState state_of_path(InputKind kind, const std::string& path) try {
  if (kind == InputKind::entry) return Contents::of_this_thread().look_at(path);
  if (kind == InputKind::names) return without_stamp(quick_hash(join(os::list_folder(path), "/")));
  if (kind == InputKind::contents) return without_stamp(quick_hash(os::read_file(path)));
  std::set<std::string> entered;
  return state_of_tree(kind, path, entered);
} catch (const Error& unreadable) {
  return without_stamp(quick_hash(unreadable.what()));
}

}  // namespace

void InputSet::add(InputKind kind, std::string_view name, FileState state) {
  entries_.append(1, static_cast<char>(kind)).append(name).append(1, '\0');
  states_ = chain_states(states_, state);
}

std::vector<std::string> InputSet::names(InputKind kind) const {
  std::vector<std::string> found;
  for (const std::string_view entry : split(entries_, '\0')) {
    if (entry.starts_with(static_cast<char>(kind))) found.emplace_back(entry.substr(1));
  }
  return found;
}

void fields(Archive& archive, InputSet& inputs) {
  archive.field("entries", inputs.entries_);
  archive.field("content", inputs.states_.content);
  archive.field("stamp", inputs.states_.stamp);
}

void fields(Archive& archive, AnswerInputs& inputs) {
  archive.field("files", inputs.files);
  archive.field("variables", inputs.variables);
  archive.field("is_complete", inputs.is_complete);
  archive.field("was_disturbed", inputs.was_disturbed);
}

FileState InputStates::of(InputKind kind, std::string_view name,
                          const os::EnvironmentChanges& changes) {
  if (kind == InputKind::variable) return without_stamp(state_of_variable(name, changes));
  std::uint64_t key = chain_hash(quick_hash(name), static_cast<std::uint64_t>(kind));
  if (kind == InputKind::environment) key = chain_hash(key, quick_hash(join(changes, "\n")));
  const auto [known, is_new] = known_.try_emplace(key);
  if (is_new) {
    known->second = kind == InputKind::environment ? without_stamp(state_of_environment(changes))
                                                   : state_of_path(kind, std::string(name));
  }
  return known->second;
}

FileState InputStates::of_all(const InputSet& inputs, const os::EnvironmentChanges& changes) {
  FileState states;
  for (const std::string_view entry : split(inputs.entries_, '\0')) {
    if (!entry.empty())
      states = chain_states(states, of(static_cast<InputKind>(entry[0]), entry.substr(1), changes));
  }
  return states;
}

bool InputStates::are_unchanged(const InputSet& inputs, const os::EnvironmentChanges& changes) {
  return of_all(inputs, changes).content == inputs.states_.content;
}

bool InputStates::are_untouched(const InputSet& inputs) {
  return of_all(inputs, {}) == inputs.states_;
}

}  // namespace assay::detail
