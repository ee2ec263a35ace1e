// What rows, subtests and captured bodies share: each is a part of its test, with a path by which a
// later process of the test finds it again.
#pragma once

#include <string>

#include "assay/supervisor/levels.hpp"
#include "assay/trial/body.hpp"
#include "running.hpp"

namespace assay::detail {

inline Failure misuse(std::string message, Position position) {
  return {.message = std::move(message), .file = position.file, .line = position.line};
}

/// Whether --run lets the child `name` of the running test or subtest run.
inline bool is_selected(std::string_view name) {
  const auto& levels = running().where.levels;
  return levels.empty() || level_pattern(levels.front()).matches(name);
}

/// While one lives, the running path is that of an inner part.
class EnteredPart {
 public:
  /// A level of the test's name: a subtest's, or with no `name` a row's.
  static EnteredPart level(const std::string& name);
  /// A part with no name. Those inside it are counted by themselves.
  static EnteredPart unnamed(const std::string& path);
  static std::string next_unnamed_path();

  ~EnteredPart();
  EnteredPart(const EnteredPart&) = delete;
  EnteredPart& operator=(const EnteredPart&) = delete;

 private:
  EnteredPart(PartPath inner, bool counts_apart);

  PartPath outer_;
  bool counts_apart_;
};

/// The running part, if an earlier process of the test ended in it. It is then reported as it was.
const EndedPart* recall_part();

/// Where the running test is, under `name` or else the innermost scope's.
Place current_place(const std::string& name);
Outcome unfinished_outcome(const Place& place);

/// Runs the part that the caller has entered, so that its events make an outcome of their own.
/// `body` makes its own scope.
Outcome collect(const Place& place, FunctionRef<void()> body);

}  // namespace assay::detail
