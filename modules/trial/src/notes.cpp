// Notes go to the outcome at once, where that is cheap, and it drops them unless the test fails.
// Those that are costly to make, or are made for each generated case, wait here for a failure.
#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/call_frame.hpp"
#include "assay/trial/context.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct WaitingNote {
  std::string text;
  std::function<std::string()> make = {};
  std::optional<os::CallFrame> caller_frame = {};
  std::uint64_t id = new_note_id();
};

struct WaitingNotes {
  std::vector<WaitingNote> notes;
};

void send_waiting_note(WaitingNote note, bool in_destructor = false) {
  if (note.caller_frame && (in_destructor || note.caller_frame->has_returned())) {
    note.text = "(not made: it refers to variables that may be gone)";
  } else if (note.make) {
    try {
      note.text = note.make();
    } catch (const std::exception& thrown) {
      note.text = fmt::format("(not made: it threw \"{}\")", thrown.what());
    }
  }
  set_note(note.id, std::move(note.text));
}

void release_notes_of(Scope& scope, bool in_destructor) {
  if (scope.kind() != Scope::Kind::apart && scope.parent() != nullptr) {
    release_notes_of(*scope.parent(), false);
  }
  if (!ScopeAccess::is_used(scope)) return;
  std::unique_lock lock(running().mutex);
  std::vector<WaitingNote> notes = std::exchange(scope.state<WaitingNotes>().notes, {});
  lock.unlock();
  for (WaitingNote& note : notes) send_waiting_note(std::move(note), in_destructor);
}

void keep_note(WaitingNote note) {
  const OwnWork exempt;
  Scope* scope = Scope::current();
  if (scope == nullptr) return;
  if (scope->failed() || (!note.make && !scope->is_in_case())) {
    return send_waiting_note(std::move(note));
  }
  Link::before_death([] { release_notes(); });
  const std::scoped_lock lock(running().mutex);
  scope->state<WaitingNotes>().notes.push_back(std::move(note));
}

}  // namespace

void release_notes(bool in_destructor) {
  if (Scope* scope = Scope::current()) release_notes_of(*scope, in_destructor);
}

void note_later(std::function<std::string()> make, const void* caller_frame) {
  WaitingNote note{.text = {}, .make = std::move(make)};
  if (caller_frame != nullptr) note.caller_frame.emplace(caller_frame);
  keep_note(std::move(note));
}

std::uint64_t new_note_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void set_note(std::uint64_t id, std::string text) {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  if (emit(Event::note, fmt::format("{}\n{}", id, abridged(text)))) return;
  if (text.empty()) {
    running().unshown_notes.erase(id);
  } else {
    running().unshown_notes[id] = std::move(text);
  }
}

}  // namespace assay::detail

void assay::note(std::string text) { detail::keep_note({std::move(text)}); }
