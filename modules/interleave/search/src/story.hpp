// A failing schedule in words: which thread did what at which line, and where it was stopped.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/stack.hpp"
#include "run.hpp"

namespace assay::detail::interleave {

/// A note, at the line of the user's code that led to it.
struct Scene {
  Note note;
  UsersCall call = {};
};

struct Scenes {
  std::vector<Scene> story;
  std::vector<Scene> stuck;
};

/// Names the stacks of `run`.
Scenes scenes_of(const Run& run);

/// A line for each step that matters. Paths inside `package` are relative to it.
std::string tell_story(const Scenes& scenes, const std::string& package);

/// Says of each thread what it waits for, and who holds that. Points `failure` at one of them.
void describe_deadlock(Failure& failure, const Scenes& scenes, const std::string& package);

}  // namespace assay::detail::interleave
