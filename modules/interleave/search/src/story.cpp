#include "story.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"

namespace assay::detail::interleave {
namespace {

using Kind = Note::Kind;

std::string name_of(ThreadId thread) {
  return thread == 0 ? "the main thread" : fmt::format("thread {}", thread);
}

std::string place_of(const UsersCall& call, const std::string& package) {
  return call.line == 0 ? ""
                        : fmt::format("{}:{}", package_relative(call.file, package), call.line);
}

std::string verb_for(const Note& note) {
  switch (note.action) {
    case Action::read:
      return "reads";
    case Action::write:
      return "writes";
    case Action::load:
      return "loads";
    case Action::store:
      return "stores";
    case Action::update:
      return "updates";
    case Action::lock:
    case Action::lock_shared:
      return "locks";
    case Action::try_lock:
      return "tries a lock";
    case Action::unlock:
      return "unlocks";
    case Action::notify:
    case Action::wake_word:
      return "notifies";
    case Action::acquire:
      return "acquires";
    case Action::release:
      return "releases";
    case Action::arrive:
      return "arrives";
    case Action::initialise:
      return "initialises";
    case Action::start:
      return "starts " + name_of(note.other);
    case Action::join:
      return "joins";
    case Action::end:
      return "ends";
    default:
      return "waits";
  }
}

std::string wait_in(const PlacedNote& placed) {
  const Note& note = placed.note;
  switch (note.action) {
    case Action::lock:
    case Action::lock_shared:
      return "waits for a lock";
    case Action::initialise:
      return "waits for an initialisation";
    case Action::wait:
      return "waits for a notification";
    case Action::acquire:
      return "waits for a semaphore";
    case Action::arrive:
      return "waits at a barrier";
    case Action::join:
      return fmt::format("waits for {} to end", name_of(note.other));
    case Action::sleep:
      return "sleeps";
    default:
      return "waits in " + (placed.call.function.empty() ? "a futex" : placed.call.function);
  }
}

struct Line {
  const PlacedNote* placed;
  std::vector<std::string> words;
  bool is_stop() const { return placed->note.kind == Kind::stopped; }
};

std::string words_for(const PlacedNote& placed) {
  const Note& note = placed.note;
  if (note.kind == Kind::waits) return wait_in(placed);
  if (note.kind == Kind::times_out) return "times out";
  if (note.kind == Kind::spins) return "spins";
  if (note.kind != Kind::stopped) return verb_for(note);
  return note.action == Action::start ? "is stopped" : "is stopped before it " + verb_for(note);
}

/// Not what GoogleTest or a thread's start does on its own, nor a join that has no need to wait.
bool is_worth_telling(const PlacedNote& step) {
  return step.note.action == Action::end ||
         (step.call.line > 0 && step.note.action != Action::join &&
          !step.call.function.starts_with("testing::"));
}

/// The steps that one thread takes at one line share a line of the story.
std::vector<Line> lines_of(const std::vector<PlacedNote>& story) {
  std::vector<Line> all;
  for (const PlacedNote& placed : story) {
    const Note& note = placed.note;
    const bool is_step = note.kind == Kind::did;
    if (note.kind == Kind::takes_turn || (is_step && !is_worth_telling(placed))) continue;
    const PlacedNote* const last = all.empty() ? nullptr : all.back().placed;
    const bool continues =
        last != nullptr && last->note.kind == Kind::did && last->note.at.thread == note.at.thread &&
        last->call.line == placed.call.line && last->call.file == placed.call.file;
    if (!continues || note.kind == Kind::stopped) all.push_back({&placed});
    std::vector<std::string>& words = all.back().words;
    // The steps that lead up to a wait say nothing more.
    if (!is_step) {
      words.clear();
      all.back().placed = &placed;
    }
    const std::string word = words_for(placed);
    if (is_step && note.action == Action::start && all.back().placed != &placed &&
        last->note.action == Action::start) {
      words = {fmt::format("starts threads {} {} {}", last->note.other,
                           note.other == last->note.other + 1 ? "and" : "to", note.other)};
      continue;
    }
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  }
  return all;
}

/// All of a short story. Of a long one, what is around each stop and the end.
std::vector<bool> choose_lines(const std::vector<Line>& all) {
  constexpr std::size_t most_lines = 24;
  std::vector<bool> is_shown(all.size(), all.size() <= most_lines);
  const auto show = [&](std::size_t last, std::size_t count) {
    for (std::size_t i = last + 1 - std::min(count, last + 1); i <= last && i < all.size(); ++i)
      is_shown[i] = true;
  };
  int stops = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].is_stop() || ++stops > 6) continue;
    show(i + 4, 8);
    std::size_t next = i + 1;
    while (next < all.size() && all[next].placed->note.at.thread != all[i].placed->note.at.thread)
      ++next;
    if (next < all.size()) show(next + 1, 5);
  }
  if (!all.empty()) show(all.size() - 1, 5);
  return is_shown;
}

std::string sentence_of(std::vector<std::string> words) {
  if (words.size() > 3) words = {words[0], words[1], "does more"};
  const std::string last = words.back();
  words.pop_back();
  return words.empty() ? last : fmt::format("{} and {}", join(words, ", "), last);
}

class Sources {
 public:
  std::string line_at(const UsersCall& call) {
    const auto [known, is_new] = texts_.try_emplace(call.file);
    if (is_new && call.line > 0) known->second = os::read_file_if_present(call.file).value_or("");
    const std::vector<std::string_view> all = lines(known->second);
    if (call.line < 1 || call.line > std::ssize(all)) return {};
    const std::string_view text = trim(all[static_cast<std::size_t>(call.line) - 1]);
    constexpr std::size_t longest = 72;
    return std::string(utf8_prefix(text, longest)) + (text.size() > longest ? "..." : "");
  }

 private:
  std::map<std::string, std::string> texts_;
};

/// Such as ", which thread 2 holds since a.cpp:3".
std::string holder_of(const Note& wait, const PlacedNotes& notes, const std::string& package) {
  if (wait.other == no_thread || wait.action == Action::join) return {};
  std::string since;
  for (const PlacedNote& placed : notes.story) {
    const Note& note = placed.note;
    if (note.kind == Kind::did && note.at.thread == wait.other && note.object == wait.object &&
        note.action != Action::unlock && (wait.other != wait.at.thread || since.empty()))
      since = place_of(placed.call, package);
  }
  return fmt::format(", which {} holds{}{}",
                     wait.other == wait.at.thread ? "it itself" : name_of(wait.other),
                     since.empty() ? "" : " since ", since);
}

}  // namespace

PlacedNotes place_notes(const Run& run) {
  std::map<std::string_view, std::size_t> indexes;
  std::vector<std::string_view> traces;
  for (const auto* list : {&run.story, &run.stuck}) {
    for (const TracedNote& told : *list) {
      if (indexes.try_emplace(told.trace, traces.size()).second) traces.push_back(told.trace);
    }
  }
  const std::vector<UsersCall> calls = users_calls_in(traces);
  PlacedNotes notes;
  for (const TracedNote& told : run.story)
    notes.story.push_back({told.note, calls[indexes[told.trace]]});
  for (const TracedNote& told : run.stuck)
    notes.stuck.push_back({told.note, calls[indexes[told.trace]]});
  return notes;
}

std::string tell_story(const PlacedNotes& notes, const std::string& package) {
  const std::vector<Line> all = lines_of(notes.story);
  const std::vector<bool> is_shown = choose_lines(all);
  Sources sources;
  std::vector<std::array<std::string, 3>> rows;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const PlacedNote& placed = *all[i].placed;
    if (is_shown[i]) {
      rows.push_back(
          {fmt::format("{} {}", name_of(placed.note.at.thread), sentence_of(all[i].words)),
           place_of(placed.call, package), sources.line_at(placed.call)});
    } else if (i == 0 || is_shown[i - 1]) {
      rows.push_back({"..."});
    }
  }
  if (notes.stuck.empty() && !notes.story.empty())
    rows.push_back({name_of(notes.story.back().note.at.thread) + " fails"});
  std::array<std::size_t, 2> widths = {};
  for (const auto& row : rows)
    widths = {std::max(widths[0], row[0].size()), std::max(widths[1], row[1].size())};
  std::string text;
  for (const auto& [step, place, source] : rows)
    text += fmt::format(
        "  {}\n", trim(fmt::format("{:{}}  {:{}}  {}", step, widths[0], place, widths[1], source)));
  return text;
}

void describe_deadlock(Failure& failure, const PlacedNotes& notes, const std::string& package) {
  std::vector<PlacedNote> stuck = notes.stuck;
  if (stuck.empty()) return;
  std::ranges::sort(stuck, {}, [](const PlacedNote& placed) { return placed.note.at.thread; });
  failure.message = stuck.front().note.kind == Kind::deadlocked
                        ? "deadlock: no thread can go on"
                        : "livelock: the threads go round, and the test never ends";
  for (const PlacedNote& placed : stuck) {
    const Note& note = placed.note;
    const std::string place = place_of(placed.call, package);
    failure.message += fmt::format(
        "\n{} {}{}{}{}", name_of(note.at.thread), note.is_waiting ? wait_in(placed) : "spins",
        place.empty() ? "" : " at ", place, holder_of(note, notes, package));
  }
  // One that waits for a thread is only a victim.
  const auto blamed = std::ranges::find_if(stuck, [](const PlacedNote& placed) {
    return placed.call.line > 0 && placed.note.action != Action::join;
  });
  if (blamed == stuck.end()) return;
  failure.file = blamed->call.file;
  failure.line = blamed->call.line;
}

}  // namespace assay::detail::interleave
