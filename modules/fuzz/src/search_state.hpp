// All that a turn's search knows. It holds no pointer and lies on a slate, so after a crash or a
// hang a new process goes on from where the last one was. All zeros is a search that has not begun.
#pragma once

#include <array>
#include <cstdint>

#include "assay/system/throw_site.hpp"
#include "corpus.hpp"
#include "dictionary.hpp"
#include "tape.hpp"

namespace assay::detail {

/// Inputs that wait to be run.
class Inbox {
 public:
  enum class Kind : std::uint8_t { draws, studied_draws, seed_file };
  struct Item {
    Kind kind;
    std::span<const std::uint64_t> words;
  };

  /// False when there is no room.
  bool add(Item item) {
    if (words_.room() <= item.words.size()) return false;
    words_.add(4 * std::uint64_t{item.words.size()} + static_cast<std::uint64_t>(item.kind));
    words_.append(item.words);
    return true;
  }
  bool empty() const { return next_ == words_.size(); }
  /// It is gone before it runs, so one that ends the process does so once.
  Item take() {
    const std::uint64_t head = words_[next_];
    const auto words = words_.all().subspan(next_ + 1, static_cast<std::size_t>(head / 4));
    next_ += 1 + words.size();
    return {static_cast<Kind>(head % 4), words};
  }
  /// What `take` has given is invalid afterwards.
  void make_room() {
    if (!empty()) return;
    words_.clear();
    next_ = 0;
  }

 private:
  std::size_t next_;
  FixedList<std::uint64_t, 3U << 20U> words_;
};

enum Activity : std::uint8_t { generating, varying, studying, restudying, activities };

struct SearchState {
  /// Where the code was in the process that filled the corpus. Its edges and labels hold only
  /// there.
  std::uintptr_t layout;
  std::uint64_t processes;
  std::int64_t passed;
  std::int64_t discarded;
  double processor_ms;
  double slowest_case_ms;
  std::size_t gains_when_loaded;
  bool is_loaded;
  /// A generator has dropped a case, so what it compares matters too.
  bool watches_generators;
  bool has_no_text;  ///< For the seed files to go in.
  std::size_t seeds_cut;

  // What the running case came of, to blame if it ends the process.
  Activity activity;
  EntryId parent;
  std::uint32_t aimed_site;  ///< Plus 1, or 0.
  std::array<std::uint64_t, activities> spent;

  os::ThrowSite thrown;
  Dictionary dictionary;
  Tape tape;
  Corpus corpus;
  Inbox inbox;

  /// The running case has ended its process, which has cost as much as `cost` blocks.
  void blame(std::uint64_t cost) {
    spent[activity] += cost;
    dictionary.blame();
    if (parent != 0 && corpus.entry(parent).crashes < 1000) ++corpus.entry(parent).crashes;
    if (aimed_site != 0) {
      std::uint8_t& setbacks = corpus.setbacks(aimed_site - 1);
      setbacks = static_cast<std::uint8_t>(std::min(setbacks + 32, 255));
    }
  }
};

}  // namespace assay::detail
