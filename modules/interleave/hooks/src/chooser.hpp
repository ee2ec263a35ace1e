// Decides who goes on, by the script or by chance, and tells of each choice that is not the usual.
#pragma once

#include "chance.hpp"

namespace assay::detail::interleave {

class Chooser {
 public:
  void begin(const Script& script);
  void add_thread(Thread& thread) { chance_.add_thread(thread); }
  /// It must hear of every occasion, even one with a single candidate, since it counts the visits.
  Thread& choose(const Choice& choice);

  std::uint64_t points() const { return points_; }
  std::uint64_t sites() const { return seen_sites_.size(); }

 private:
  struct Visits {
    std::uint32_t count;
    /// One more than the index of the first switch of the script that is still to come here.
    std::uint32_t next_switch;
  };

  Thread* scripted(Visits& visits, const Switch& at, const List<Thread*>& candidates) const;

  const Script* script_ = nullptr;
  Chance chance_;
  Table<Visits> visits_;
  Table<bool> seen_sites_;
  std::uint64_t points_ = 0;
  std::uint64_t switches_ = 0;
};

}  // namespace assay::detail::interleave
