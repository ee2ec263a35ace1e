// The fakes that replace, while they live, what the process finds around it.
#pragma once

#include <chrono>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/base/error.hpp"
#include "assay/trial/body.hpp"

namespace assay {

// The standard streams are replaced at their descriptors, so C, C++, POSIX calls and child
// processes all meet the same fake. Both classes nest, and must end in reverse order.

/// Captures standard output and standard error while it lives. If the test fails meanwhile, the
/// captured text, GoogleTest's message with it, is printed when the capture ends.
class MemoryConsole {
 public:
  MemoryConsole();
  ~MemoryConsole();
  MemoryConsole(const MemoryConsole&) = delete;
  MemoryConsole& operator=(const MemoryConsole&) = delete;

  /// All that was written so far, flushed or not.
  std::string out() const;
  std::string err() const;
  /// Forgets what was written so far.
  void clear();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Standard input holds `text`, and then ends, while this lives. If none of the text is read, the
/// test fails.
class ScriptedInput {
 public:
  explicit ScriptedInput(std::string text, Position position = Position::here());
  ~ScriptedInput();
  ScriptedInput(const ScriptedInput&) = delete;
  ScriptedInput& operator=(const ScriptedInput&) = delete;

  /// What has not been read yet. What a stream has only buffered counts as unread.
  std::string unread() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// What a program is started with: its arguments and its environment.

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

// Another program, faked where every way of starting one looks: on PATH. It changes the
// environment, so make and end it while no other thread reads that.

/// A stand-in program, first on PATH while this lives, for code that starts another by its name:
/// through system, popen, posix_spawnp, execvp or a shell. Calls take the scripted replies in
/// order. A call that was not foreseen exits with 127; that, or an unused reply, fails the test.
class ScriptedProcess {
 public:
  struct Reply {
    std::string out = {};
    std::string err = {};
    int status = 0;
    int signal = 0;                        ///< Ends the program, in place of `status`.
    std::chrono::milliseconds delay = {};  ///< Before it prints.
    bool reads_input = false;              ///< First reads standard input to its end.
  };

  struct Call {
    std::vector<std::string> args;  ///< Without the program's name.
    std::string cwd;
    std::map<std::string, std::string> env;
    std::string input;  ///< Empty unless its reply has `reads_input`.
  };

  /// Throws Error when `name` is no file name, or programs cannot be run from TMPDIR.
  explicit ScriptedProcess(const std::string& name, Position position = Position::here());
  ~ScriptedProcess();
  ScriptedProcess(const ScriptedProcess&) = delete;
  ScriptedProcess& operator=(const ScriptedProcess&) = delete;

  /// Scripts the next call, which must have just these arguments.
  ScriptedProcess& expect(std::vector<std::string> args, const Reply& reply,
                          Position position = Position::here());
  ScriptedProcess& expect(std::vector<std::string> args);
  /// Scripts the next call, whatever its arguments.
  ScriptedProcess& reply(const Reply& reply, Position position = Position::here());

  /// The calls so far, in order.
  std::vector<Call> calls() const;
  /// For code that takes a program's path and does not search for it.
  const std::string& path() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace assay
