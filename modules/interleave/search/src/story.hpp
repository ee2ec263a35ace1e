// A failing schedule in words: which thread did what at which line, and where it was stopped.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/stack.hpp"
#include "run.hpp"

namespace assay::detail::interleave {

/// A note, at the line of the user's code that led to it.
struct PlacedNote {
  Note note;
  UsersCall call = {};
};

struct PlacedNotes {
  std::vector<PlacedNote> story;
  std::vector<PlacedNote> stuck;
};

/// Names the stacks of `run`.
PlacedNotes place_notes(const Run& run);

/// A line for each step that matters. Paths inside `package` are relative to it.
std::string tell_story(const PlacedNotes& notes, const std::string& package);

/// Says of each thread what it waits for, and who holds that. Points `failure` at one of them.
void describe_deadlock(Failure& failure, const PlacedNotes& notes, const std::string& package);

}  // namespace assay::detail::interleave
