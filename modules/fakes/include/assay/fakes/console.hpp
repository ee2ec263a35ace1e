// The standard streams are replaced at their descriptors, so C, C++, POSIX calls and child
// processes all meet the same fake. Both classes nest, and must end in reverse order.
#pragma once

#include <memory>
#include <string>

#include "assay/trial/position.hpp"

namespace assay {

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

}  // namespace assay
