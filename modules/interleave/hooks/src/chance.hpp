// Makes up one random schedule. Each seed picks one of four methods, since each has bugs that it is
// poor at:
//
// - A walk switches at any point, with a fixed chance.
// - Priorities that drop at a few random steps find most bugs of one or two switches (PCT, by
//   Burckhardt and others).
// - Delays stop the threads that come to a few random sites. A rare site then weighs as much as one
//   in a hot loop, and many threads can be held at the same place.
// - A priority for each step, drawn anew when another thread uses its object, spreads the runs over
//   the orders that differ in effect (partial order sampling, by Yuan and others).
#pragma once

#include <cstdint>

#include "thread.hpp"

namespace assay::detail::interleave {

/// Why there is a choice.
enum class Occasion : std::uint8_t {
  step,       ///< The thread could go on.
  spin,       ///< It could, but seems to wait for another.
  long_turn,  ///< It could, but has had a long turn.
  leave,      ///< It waits or has ended.
  notify,     ///< It wakes one of several.
};

struct Choice {
  Occasion occasion;
  Thread& self;
  Thread& usual;
  /// There are at least two.
  const List<Thread*>& candidates;
  /// The count of all changes to shared memory, plus one.
  std::uint64_t changes;
};

class Chance {
 public:
  void begin(const Script& script);
  void add_thread(Thread& thread);
  Thread& choose(const Choice& choice);

 private:
  enum class Method : std::uint8_t { walk, drops, delays, steps };

  /// Of threads, by when they were started or were dropped.
  enum class Ranking : std::uint8_t { random, first_ahead, last_ahead };

  std::uint64_t below(std::uint64_t bound) {
    return (mixed(state_ += 0x632BE59BD9B4E019U) >> 11U) % bound;
  }
  std::int64_t rank(Ranking ranking, std::int64_t number);
  std::int64_t high_priority() { return static_cast<std::int64_t>(below(1U << 30U)); }
  void drop(Thread& thread);
  bool is_delayed(Site site) const;
  bool is_dropped(const Thread& thread);
  Thread& any_but(const Thread* left_out, const List<Thread*>& candidates);
  Thread& best(const Choice& choice) const;
  Thread& choose_at_step(const Choice& choice);

  const Script* script_ = nullptr;
  std::uint64_t state_ = 0;
  Method method_ = {};
  std::uint64_t points_ = 0;  ///< So far.
  /// A long run has room for only so many switches, so they begin at a random point.
  std::uint64_t first_point_ = 0;
  std::uint64_t one_in_ = 1;
  std::uint64_t drops_at_[3] = {};
  std::uint64_t salt_ = 0;
  std::uint64_t sites_ = 0;
  std::uint64_t delayed_sites_ = 0;
  std::uint64_t delays_left_ = 0;
  std::int64_t drops_ = 0;
  Ranking ranking_ = {};
  Ranking resuming_ = {};
  int stops_left_ = 0;  ///< Negative for any number.
  bool drops_spinners_ = false;
  bool ranks_waiters_anew_ = false;
  std::uint64_t spins_to_ignore_ = 0;
};

}  // namespace assay::detail::interleave
