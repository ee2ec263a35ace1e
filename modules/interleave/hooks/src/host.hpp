// A program that is no test links the hooks too, since it is instrumented. It lacks these.
#pragma once

#include "assay/base/own_work.hpp"
#include "assay/interleave/schedule.hpp"

namespace assay::detail::interleave {

// NOLINTBEGIN(readability-redundant-declaration)
[[gnu::weak]] const Script* script_of_process();
[[gnu::weak]] void tell(const Note& note, bool with_stack);
[[gnu::weak]] bool has_outside_help(std::size_t threads);
[[gnu::weak]] void end_process();
// NOLINTEND(readability-redundant-declaration)

[[noreturn]] inline void give_up(Obstacle obstacle) {
  const OwnWork own;
  tell({.kind = Note::Kind::gave_up, .obstacle = obstacle}, false);
  end_process();
}

}  // namespace assay::detail::interleave
