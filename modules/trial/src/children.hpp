// What rows and subtests share: each is one level of a test's name, which --run may select.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/levels.hpp"
#include "assay/trial/position.hpp"
#include "running.hpp"

namespace assay::detail {

inline Failure misuse(std::string message, Position position) {
  return {.message = std::move(message), .file = position.file, .line = position.line};
}

/// Whether --run lets the child `name` of the running test or subtest run.
inline bool is_selected(std::string_view name) {
  const auto& levels = running().children.levels;
  return levels.empty() || level_pattern(levels.front()).matches(name);
}

/// While one lives, the test is one level further down.
class Descent {
 public:
  explicit Descent(const std::string& step) {
    if (!levels_.empty()) choice_.levels.erase(choice_.levels.begin());
    choice_.path += step;
  }
  ~Descent() {
    choice_.levels = std::move(levels_);
    choice_.path = std::move(path_);
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;

 private:
  ChildChoice& choice_ = running().children;
  std::vector<std::string> levels_ = choice_.levels;
  std::string path_ = choice_.path;
};

}  // namespace assay::detail
