#include "chance.hpp"

namespace assay::detail::interleave {

void Chance::begin(const Script& script) {
  script_ = &script;
  const Settings& settings = script.settings;
  state_ = settings.seed;
  const std::uint64_t points = settings.points + 1;
  constexpr Method methods[] = {Method::walk,   Method::drops,  Method::drops, Method::delays,
                                Method::delays, Method::delays, Method::steps, Method::steps};
  stops_left_ = settings.most_stops;
  method_ = methods[stops_left_ < 0 ? below(8) : 1 + below(5)];
  if (script.switch_count > 0) method_ = Method::delays;
  // The thread that differs from the rest is often the first or the last.
  ranking_ = below(2) == 0 ? Ranking::random : static_cast<Ranking>(1 + below(2));
  resuming_ = static_cast<Ranking>(below(3));
  drops_spinners_ = below(2) == 0;
  ranks_waiters_anew_ = below(2) == 0;
  spins_to_ignore_ = below(2) == 0 ? 1 + below(8) : 0;
  if (method_ != Method::drops && points > 200 && below(2) == 0) first_point_ = below(points);
  if (method_ == Method::walk) one_in_ = std::uint64_t{2} << below(points > 200 ? 8 : 6);
  if (method_ == Method::drops) {
    for (std::uint64_t i = 0, count = 1 + below(3); i < count; ++i)
      drops_at_[i] = 1 + below(points);
  }
  if (method_ == Method::delays) {
    salt_ = below(UINT32_MAX);
    sites_ = settings.sites + 1;
    delayed_sites_ = 1 + below(4);
    one_in_ = below(2) == 0 ? 1 : std::uint64_t{2} << below(3);
    delays_left_ = below(3) == 0 ? 1 + below(3) : 64;
  }
}

std::int64_t Chance::rank(Ranking ranking, std::int64_t number) {
  if (ranking == Ranking::random) return high_priority();
  return ranking == Ranking::last_ahead ? number : (1 << 30) - 1 - number;
}

void Chance::add_thread(Thread& thread) {
  // Whether the main thread starts the others before they run is a matter of its own.
  const std::int64_t of_main[] = {0, high_priority(), 1 << 30};
  thread.priority = thread.id == 0 ? of_main[below(3)] : rank(ranking_, thread.id);
}

void Chance::drop(Thread& thread) { thread.priority = rank(resuming_, ++drops_) - (1 << 30); }

bool Chance::is_delayed(Site site) const {
  const std::uint64_t lot = mixed(site ^ salt_) >> 32U;
  for (std::size_t i = 0; i < script_->switch_count; ++i) {
    if (script_->switches[i].site == site) return lot % 3 != 0;
  }
  return script_->switch_count == 0 && lot % sites_ < delayed_sites_;
}

bool Chance::is_dropped(const Thread& thread) {
  if (method_ == Method::drops)
    return points_ == drops_at_[0] || points_ == drops_at_[1] || points_ == drops_at_[2];
  if (!is_delayed(thread.next.site) || delays_left_ == 0 || below(one_in_) != 0) return false;
  --delays_left_;
  return true;
}

Thread& Chance::any_but(const Thread* left_out, const List<Thread*>& candidates) {
  Thread* chosen = nullptr;
  do {
    chosen = candidates[below(candidates.size())];
  } while (chosen == left_out);
  return *chosen;
}

Thread& Chance::best(const Choice& choice) const {
  Thread* best = nullptr;
  for (Thread* const thread : choice.candidates) {
    const bool would_spin_again = thread->spun_at == choice.changes;
    if (thread == &choice.self ? choice.occasion != Occasion::step : would_spin_again) continue;
    if (best == nullptr || thread->priority > best->priority) best = thread;
  }
  return best != nullptr ? *best : choice.usual;
}

Thread& Chance::choose_at_step(const Choice& choice) {
  Thread& self = choice.self;
  if (++points_ <= first_point_) return self;
  if (method_ == Method::walk)
    return below(one_in_) == 0 ? any_but(&self, choice.candidates) : self;
  if (method_ != Method::steps) {
    const bool stops = stops_left_ != 0 && is_dropped(self);
    if (stops) drop(self);
    if (stops_left_ < 0) return best(choice);
    if (!stops) return self;
    --stops_left_;
    return best({Occasion::leave, self, self, choice.candidates, choice.changes});
  }
  self.priority = high_priority();
  Thread& chosen = best(choice);
  for (Thread* const thread : choice.candidates) {
    if (thread->next.object == chosen.next.object) thread->priority = high_priority();
  }
  return chosen;
}

Thread& Chance::choose(const Choice& choice) {
  Thread& self = choice.self;
  if (choice.occasion == Occasion::step) return choose_at_step(choice);
  if (choice.occasion == Occasion::notify) return any_but(nullptr, choice.candidates);
  // A wait that spins first is only reached if the others do not run meanwhile.
  if (choice.occasion == Occasion::spin && spins_to_ignore_ > 0 && below(8) != 0) {
    --spins_to_ignore_;
    return self;
  }
  if (method_ == Method::walk) return any_but(&self, choice.candidates);
  if (choice.occasion == Occasion::long_turn ||
      (choice.occasion == Occasion::spin && drops_spinners_))
    self.priority = INT32_MIN - ++drops_;
  if (choice.occasion == Occasion::leave && ranks_waiters_anew_ && self.priority >= 0)
    self.priority = high_priority();
  return best(choice);
}

}  // namespace assay::detail::interleave
