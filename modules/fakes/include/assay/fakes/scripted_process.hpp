// Another program, faked where every way of starting one looks: on PATH. It changes the
// environment, so make and end it while no other thread reads that.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "assay/base/error.hpp"
#include "assay/trial/position.hpp"

namespace assay {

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
