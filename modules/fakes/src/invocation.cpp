#include "assay/fakes/surroundings.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/fakes/script.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/folder.hpp"

namespace assay {
namespace {

void put_variable(const ScriptedEnv::Variable& variable) {
  if (variable.value) {
    detail::os::set_variable(variable.name, *variable.value);
  } else {
    detail::os::unset_variable(variable.name);
  }
}

}  // namespace

ScriptedArgs::ScriptedArgs(std::vector<std::string> arguments)
    : arguments_(std::move(arguments)), argc_(static_cast<int>(arguments_.size())) {
  for (std::string& argument : arguments_) {
    detail::check_no_nul("ScriptedArgs: the argument", argument);
    pointers_.push_back(argument.data());
  }
  pointers_.push_back(nullptr);
  argv_ = pointers_.data();
  detail::os::restart_getopt();
}

// Delegating makes the destructor undo the earlier variables when a later one is refused.
ScriptedEnv::ScriptedEnv(std::initializer_list<Variable> variables) : ScriptedEnv() {
  for (const Variable& variable : variables) change(variable);
}

ScriptedEnv::~ScriptedEnv() {
  detail::check_script(
      [this] { std::for_each(originals_.rbegin(), originals_.rend(), put_variable); });
}

ScriptedEnv& ScriptedEnv::set(const std::string& name, const std::string& value) {
  change({name, value});
  return *this;
}

ScriptedEnv& ScriptedEnv::unset(const std::string& name) {
  change({name, std::nullopt});
  return *this;
}

void ScriptedEnv::change(const Variable& variable) {
  if (variable.name.empty() || variable.name.find('=') != std::string::npos) {
    throw detail::error("ScriptedEnv: {} is no variable's name, which is not empty and has no '='",
                        detail::show_bytes(variable.name));
  }
  detail::check_no_nul("ScriptedEnv: the name", variable.name);
  if (variable.value) detail::check_no_nul("ScriptedEnv: the value", *variable.value);
  if (variable.name == "TMPDIR") own_temporary_root_ = detail::os::hold_temporary_root();
  originals_.push_back({variable.name, detail::os::get_variable(variable.name.c_str())});
  put_variable(variable);
}

}  // namespace assay
