// The stand-in is a shell script, so it needs no thread and nothing built. It and this class talk
// through one folder: reply N is the shell code in N.reply, and call N is recorded in N.call.
#include "assay/fakes/surroundings.hpp"

#include <csignal>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/fakes/script.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/last_check.hpp"
#include "assay/trial/reporting.hpp"

namespace assay {
namespace {

namespace os = detail::os;
using detail::shell_quote;

// Creating N.call under `set -C` claims the number N, also among calls that start together; `next`
// only says where to start looking. `command -p` finds the real tools whatever PATH holds.
constexpr std::string_view stand_in_code = R"sh(
read -r assay_n <"$assay_folder/next" || assay_n=0
until (set -C && printf '%s\0' "$PWD" "$@" >"$assay_folder/$assay_n.call") 2>/dev/null; do
  [ -e "$assay_folder/$assay_n.call" ] || exit 126
  assay_n=$((assay_n + 1))
done
echo "$assay_n" >"$assay_folder/next"
assay_call=$assay_folder/$assay_n
command -p env -0 >"$assay_call.env"
unforeseen() {
  echo "${0##*/}: its ScriptedProcess did not foresee this call" >&2
  exit 127
}
[ -e "$assay_call.reply" ] || { : >"$assay_call.late" && unforeseen; }
. "$assay_call.reply"
)sh";

using Arguments = std::vector<std::string>;

std::string reply_code(const std::optional<Arguments>& args, const ScriptedProcess::Reply& reply) {
  std::string code;
  if (args) {
    code += fmt::format("[ $# = {} ] || unforeseen\n", args->size());
    for (const std::string& argument : *args) {
      detail::check_no_nul("ScriptedProcess: the argument", argument);
      code += fmt::format("[ \"$1\" = {} ] || unforeseen\nshift\n", shell_quote(argument));
    }
  }
  if (reply.reads_input) code += "command -p cat >\"$assay_call.input\"\n";
  if (reply.delay.count() > 0) {
    // With its streams closed, a sleep that outlives a killed stand-in holds no pipe open.
    code += fmt::format("command -p sleep {:.3f} <&- >/dev/null 2>&1\n",
                        std::chrono::duration<double>(reply.delay).count());
  }
  if (!reply.out.empty()) code += "command -p cat \"$assay_call.out\"\n";
  if (!reply.err.empty()) code += "command -p cat \"$assay_call.err\" >&2\n";
  if (reply.signal != 0) code += fmt::format("ulimit -c 0\nkill -{} $$\n", reply.signal);
  return code + fmt::format("exit {}\n", reply.status);
}

/// The texts that each end in a NUL.
std::vector<std::string> nul_terminated(std::string_view bytes) {
  const std::vector<std::string_view> parts = detail::split(bytes, '\0');
  return {parts.begin(), parts.end() - 1};
}

}  // namespace

struct ScriptedProcess::State {
  struct Step {
    std::optional<Arguments> args;
    Position position;
  };

  std::string file(std::size_t call, std::string_view kind) const {
    return fmt::format("{}/{}.{}", folder.path(), call, kind);
  }

  std::string show(Arguments args) const {
    args.insert(args.begin(), name);
    return detail::shell_command(args);
  }

  void add(Step step, const Reply& reply) {
    if (reply.status < 0 || reply.status > 255 || reply.signal < 0 || reply.signal >= NSIG) {
      throw detail::error(
          "ScriptedProcess: no program ends with status {} and signal {}; a status is 0 to 255",
          reply.status, reply.signal);
    }
    const std::string code = reply_code(step.args, reply);
    if (!reply.out.empty()) os::publish_file(file(steps.size(), "out"), reply.out);
    if (!reply.err.empty()) os::publish_file(file(steps.size(), "err"), reply.err);
    os::publish_file(file(steps.size(), "reply"), code);
    steps.push_back(std::move(step));
  }

  void check(const std::vector<Call>& calls) const {
    for (std::size_t i = 0; i < std::max(calls.size(), steps.size()); ++i) {
      if (i >= calls.size()) {
        detail::fail_unused(
            steps[i].position,
            fmt::format("ScriptedProcess has an unused reply: call {} never came: {}", i + 1,
                        show(steps[i].args.value_or(Arguments()))));
      } else if (i >= steps.size() || is_late(i)) {
        detail::fail_unforeseen(position, fmt::format("ScriptedProcess did not foresee call {}: {}",
                                                      i + 1, show(calls[i].args)));
      } else if (steps[i].args && *steps[i].args != calls[i].args) {
        detail::fail_unforeseen(
            steps[i].position,
            fmt::format("ScriptedProcess did not foresee call {}: {}\nThe script has: {}", i + 1,
                        show(calls[i].args), show(*steps[i].args)));
      }
    }
  }

  /// Whether the call was refused for want of a reply, though one was scripted afterwards.
  bool is_late(std::size_t call) const { return os::exists(file(call, "late")); }

  std::string name;
  Position position;
  os::TemporaryFolder folder{os::temporary_root()};
  std::string bin = folder.path() + "/bin";
  std::string program = bin + "/" + name;
  bool had_path = false;
  std::vector<Step> steps = {};
  std::optional<detail::LastCheck> if_leaked = {};
};

ScriptedProcess::ScriptedProcess(const std::string& name, Position position) {
  if (os::is_windows) {
    const char* const lack = "ScriptedProcess needs a POSIX shell, which Windows lacks";
    detail::skip_for_lack(lack);
    throw Error(lack);
  }
  detail::check_no_nul("ScriptedProcess: the name", name);
  if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos) {
    throw detail::error("ScriptedProcess: {} is no program's name; give one without a folder",
                        detail::show_bytes(name));
  }
  state_.reset(new State{.name = name, .position = position});  // NOLINT(modernize-make-unique)
  os::make_folders(state_->bin);
  os::publish_file(state_->folder.path() + "/next", "0\n");
  os::publish_file(state_->program, fmt::format("#!/bin/sh\nassay_folder={}{}",
                                                shell_quote(state_->folder.path()), stand_in_code));
  os::make_executable(state_->program);

  const std::optional<std::string> old_path = os::get_variable("PATH");
  const std::string new_path = state_->bin + ":" + old_path.value_or("/bin:/usr/bin");
  // A search passes over what it cannot run, and would start the real program.
  if (os::find_on_path(name, new_path) != state_->program) {
    throw detail::error(
        "ScriptedProcess: cannot run programs from {}; set TMPDIR to a folder that has no ':' in "
        "its path and is not mounted noexec",
        state_->bin);
  }
  state_->if_leaked.emplace([this] { state_->check(calls()); });
  state_->had_path = old_path.has_value();
  os::set_variable("PATH", new_path);
}

ScriptedProcess::~ScriptedProcess() {
  detail::check_script([this] {
    // Only its own entry goes, so that stand-ins may end in any order.
    const std::string rest =
        detail::replace_all(os::get_variable("PATH").value_or(""), state_->bin + ":", "");
    if (state_->had_path || rest != "/bin:/usr/bin") {
      os::set_variable("PATH", rest);
    } else {
      os::unset_variable("PATH");
    }
    state_->check(calls());
    state_.reset();
  });
}

ScriptedProcess& ScriptedProcess::expect(std::vector<std::string> args, const Reply& reply,
                                         Position position) {
  state_->add({std::move(args), position}, reply);
  return *this;
}

ScriptedProcess& ScriptedProcess::expect(std::vector<std::string> args) {
  return expect(std::move(args), Reply(), state_->position);
}

ScriptedProcess& ScriptedProcess::reply(const Reply& reply, Position position) {
  state_->add({std::nullopt, position}, reply);
  return *this;
}

std::vector<ScriptedProcess::Call> ScriptedProcess::calls() const {
  const detail::OwnWork exempt;
  std::vector<Call> calls;
  while (const auto record = os::read_file_if_present(state_->file(calls.size(), "call"))) {
    const auto recorded = [&](std::string_view kind) {
      return os::read_file_if_present(state_->file(calls.size(), kind)).value_or("");
    };
    Call call{.args = nul_terminated(*record), .cwd = {}, .env = {}, .input = recorded("input")};
    if (!call.args.empty()) {
      call.cwd = call.args.front();
      call.args.erase(call.args.begin());
    }
    for (const std::string& entry : nul_terminated(recorded("env"))) {
      const std::size_t equals = entry.find('=');
      call.env[entry.substr(0, equals)] = entry.substr(equals + 1);
    }
    calls.push_back(std::move(call));
  }
  return calls;
}

const std::string& ScriptedProcess::path() const { return state_->program; }

}  // namespace assay
