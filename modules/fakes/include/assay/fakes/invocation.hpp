// What a program is started with: its arguments and its environment.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/base/error.hpp"

namespace assay {

/// `argc` and `argv` for a `main`-like function, the program's name first. As real ones, they are
/// writable and end in a null pointer. Throws Error for an argument with a NUL in it.
class ScriptedArgs {
 public:
  explicit ScriptedArgs(std::vector<std::string> arguments);
  ScriptedArgs(std::initializer_list<std::string> arguments)
      : ScriptedArgs(std::vector<std::string>(arguments)) {}
  ScriptedArgs(const ScriptedArgs&) = delete;
  ScriptedArgs& operator=(const ScriptedArgs&) = delete;

  /// References, for parsers that remove the arguments which they know.
  int& argc() { return argc_; }
  char**& argv() { return argv_; }

 private:
  std::vector<std::string> arguments_;
  std::vector<char*> pointers_;
  int argc_;
  char** argv_ = nullptr;
};

/// Changes environment variables, and puts each back as it was, set or not, when it ends. Throws
/// Error for a name or value that the environment cannot hold.
class ScriptedEnv {
 public:
  struct Variable {
    std::string name;
    std::optional<std::string> value;  ///< Nothing means unset.
  };

  ScriptedEnv() = default;
  ScriptedEnv(std::initializer_list<Variable> variables);
  ~ScriptedEnv();
  ScriptedEnv(const ScriptedEnv&) = delete;
  ScriptedEnv& operator=(const ScriptedEnv&) = delete;

  ScriptedEnv& set(const std::string& name, const std::string& value);
  ScriptedEnv& unset(const std::string& name);

 private:
  void change(const Variable& variable);

  std::vector<Variable> originals_;
  /// A scripted TMPDIR is for the code under test; Assay's own folders stay where they were.
  std::shared_ptr<const std::string> own_temporary_root_;
};

}  // namespace assay
