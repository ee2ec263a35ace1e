#include "chooser.hpp"

namespace assay::detail::interleave {
namespace {

/// A switch costs as much as a few hundred steps. The rest of such a run goes the usual way.
constexpr std::uint64_t most_switches = 400;

std::uint64_t key_of(const Switch& at) { return (std::uint64_t{at.thread} + 1) << 32U | at.site; }

}  // namespace

void Chooser::begin(const Script& script) {
  script_ = &script;
  chance_.begin(script);
  // They are sorted.
  for (auto i = static_cast<std::uint32_t>(script.switch_count); i > 0; --i)
    visits_[key_of(script.switches[i - 1])].next_switch = i;
}

Thread* Chooser::scripted(Visits& visits, const Switch& at, const List<Thread*>& candidates) const {
  for (; visits.next_switch != 0 && visits.next_switch <= script_->switch_count;
       ++visits.next_switch) {
    const Switch& planned = script_->switches[visits.next_switch - 1];
    if (key_of(planned) != key_of(at) || planned.visit > at.visit) break;
    if (planned.visit < at.visit) continue;
    // Once the script has been edited, that thread may be unable to run. The next one stands in.
    Thread* stand_in = nullptr;
    for (Thread* const thread : candidates) {
      if (thread->id == planned.to) return thread;
      if (thread->id != at.thread &&
          (stand_in == nullptr || thread->id - planned.to < stand_in->id - planned.to))
        stand_in = thread;
    }
    return stand_in;
  }
  return nullptr;
}

Thread& Chooser::choose(const Choice& choice) {
  Switch at{choice.self.id, choice.self.next.site + static_cast<Site>(choice.occasion)};
  Visits& visits = visits_[key_of(at)];
  at.visit = visits.count++;
  if (choice.candidates.size() < 2) return choice.usual;
  if (choice.occasion == Occasion::step) {
    ++points_;
    seen_sites_[std::uint64_t{at.site} + 1] = true;
  }
  const bool is_random = script_->settings.seed != 0 && switches_ < most_switches;
  Thread* const chosen =
      is_random ? &chance_.choose(choice) : scripted(visits, at, choice.candidates);
  if (chosen == nullptr || chosen == &choice.usual) return choice.usual;
  ++switches_;
  at.to = chosen->id;
  const bool preempts = choice.occasion == Occasion::step;
  tell({.kind = preempts ? Note::Kind::preempted : Note::Kind::switched, .at = at}, false);
  return *chosen;
}

}  // namespace assay::detail::interleave
