#include "assay/program/process.hpp"

#include <memory>

#include "assay/base/error.hpp"
#include "assay/trial/scope.hpp"
#include "background_program.hpp"
#include "launch.hpp"
#include "program_note.hpp"

namespace assay {
namespace detail {
namespace {

/// Null, with the test failed, when it does not start.
std::unique_ptr<RunningProgram> launch(const Command& command, Lookup lookup,
                                       RunningProgram::Streams streams, Position position) {
  try {
    return std::make_unique<RunningProgram>(plan_launch(command, lookup), command, streams);
  } catch (const Error& problem) {
    fail_at(position, {.message = problem.what()});
    return nullptr;
  }
}

/// A daemon that the program left behind may still print to its pipes. Closing them would kill it,
/// and leaving them unread would stall it, so they are read until the test ends.
void keep_reading(std::unique_ptr<RunningProgram> program, Position position) {
  Scope* test = Scope::current();
  if (test == nullptr) return;
  while (test->kind() == Scope::Kind::subtest && test->parent() != nullptr) test = test->parent();
  auto reader = std::make_unique<BackgroundProgram>(std::move(program), position);
  test->at_end([owned = reader.release()] {
    if (owned->belongs_to_this_process()) delete owned;
  });
}

ProgramOutput run_to_end(const Command& command, Lookup lookup, Position position) {
  std::unique_ptr<RunningProgram> program = launch(command, lookup, {}, position);
  if (!program) return {.status = ProgramOutput::not_started};

  ProgramNote note;
  const auto describe = [&] { return describe_program(*program); };
  follow_to_end(*program, note, describe);
  note.write(describe);
  note.retire();
  if (auto failure = program->take_failure()) fail_at(position, std::move(*failure));
  ProgramOutput output = program->take_result();
  if (program->has_open_output()) keep_reading(std::move(program), position);
  return output;
}

Process start_beside(const Command& command, Lookup lookup, Position position) {
  auto program = launch(command, lookup, {.keep_input_open = true}, position);
  if (!program) return {};
  auto background = std::make_unique<BackgroundProgram>(std::move(program), position);
  background->report();  // The note belongs to the scope that writes it first.
  return Process(std::move(background));
}

}  // namespace
}  // namespace detail

using detail::Lookup;

ProgramOutput run_program(const Command& command, Position position) {
  return detail::run_to_end(command, Lookup::package, position);
}

ProgramOutput run_on_path(const Command& command, Position position) {
  return detail::run_to_end(command, Lookup::path, position);
}

Process start_program(const Command& command, Position position) {
  return detail::start_beside(command, Lookup::package, position);
}

Process start_on_path(const Command& command, Position position) {
  return detail::start_beside(command, Lookup::path, position);
}

}  // namespace assay
