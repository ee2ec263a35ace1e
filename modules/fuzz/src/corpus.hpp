// The cases that are worth varying. Each thing that a search has achieved is a goal: an edge, an
// edge taken so many times, the nearest that a comparison's operands have come, or a highest score.
// A goal belongs to one case, the smallest where there is a choice, and a case that has none left
// is dropped. All zeros is an empty corpus, and it holds no pointer.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assay/fuzz/probe.hpp"
#include "fixed_list.hpp"
#include "rng.hpp"
#include "sample.hpp"
#include "scores.hpp"

namespace assay::detail {

/// From 1. Zero is none.
using EntryId = std::uint16_t;

struct Entry {
  std::size_t first_word;  ///< Its draws, and then its cells.
  std::size_t draws;
  std::size_t cells;
  std::size_t first_node;
  std::size_t nodes;
  std::uint64_t cost;  ///< About the blocks that it runs.
  std::uint32_t goals;
  std::uint16_t crashes;  ///< How many of its variations have ended a process.
  bool awaits_study;
};

/// What one case has achieved that no other had, or with fewer draws.
struct Claims {
  std::vector<std::uint32_t> counts;  ///< An edge's slot times 8, and its bucket.
  std::vector<std::uint32_t> sites;
  std::vector<Scoreboard::Score> scores;
  std::uint64_t cost = 0;
  std::uint64_t path = 0;  ///< A hash of the edges.

  bool any() const { return !counts.empty() || !sites.empty() || !scores.empty(); }
};

class Corpus {
 public:
  /// Reads the probe after a case of `draws` draws.
  void assess(std::size_t draws, std::span<const Scoreboard::Score> scores, Claims& claims);
  /// Drops the claims to edges that the case which has just run again did not take again.
  static void confirm(Claims& claims);
  EntryId add(SampleView sample, std::span<const std::uint64_t> draws, const Claims& claims);
  /// Whether a case may not find room.
  bool is_full() const;
  void clear();

  bool has_goal() const { return !edge_goals_.empty() || !aims_.empty(); }
  /// Where the id of a goal's case is; there must be one. Rare edges and goals that have had few
  /// tries come first.
  const EntryId* pick_goal(Rng& rng, std::uint64_t tries);
  /// That of a random edge, or 0.
  EntryId any_entry(Rng& rng) const {
    return edge_goals_.empty() ? EntryId{0} : edges_[rng.among(edge_goals_)].owners[0];
  }
  /// One whose comparisons have not been looked at, or 0. It comes again until it is marked.
  EntryId next_to_study(Rng& rng);

  Entry& entry(EntryId id) { return entries_[id - 1U]; }
  SampleView sample_of(EntryId id) const;
  std::span<const std::uint64_t> draws_of(EntryId id) const;
  /// Those that have a goal.
  std::vector<EntryId> live_entries() const;
  /// Those with an edge and only a few values. For a parser, they are its tokens.
  std::vector<EntryId> shortest_entries(std::size_t most) const;
  /// Among the edges of the last case.
  std::vector<std::uint32_t> edges_owned_by(EntryId id) const;

  /// Those whose operands have not been equal.
  std::vector<std::uint32_t> sites_owned_by(EntryId id) const;
  /// The site of a goal that `pick_goal` has given, if it is of one.
  std::span<const std::uint32_t> site_of(const EntryId* goal) const {
    return {&picked_site_, goal == &sites_[picked_site_].owner && is_open(picked_site_) ? 1U : 0U};
  }

  std::size_t size() const { return live_; }
  std::size_t edges() const { return edge_goals_.size(); }
  /// Rises with each new edge and each higher score.
  std::size_t gains() const { return edge_goals_.size() + higher_scores_; }
  std::uint64_t* closeness() { return closeness_.data(); }
  bool is_open(std::uint32_t site) const { return closeness_[site] != Probe::equal; }
  /// How often a study has got nowhere with a site.
  std::uint8_t& setbacks(std::uint32_t site) { return sites_[site].setbacks; }

 private:
  struct Edge {
    std::array<EntryId, 8> owners;  ///< For being taken at all, and then for each bucket.
    std::uint32_t hits;
  };
  struct Site {
    EntryId owner;
    std::uint8_t setbacks;
    std::uint32_t tries;
    std::uint64_t closeness;  ///< Its owner's.
  };
  struct Aim {
    std::uint64_t key;
    double score;
    EntryId owner;
  };

  Aim* find_aim(Position place);
  void hand_over(EntryId& owner, EntryId to);
  const EntryId* pick_site(Rng& rng, std::uint64_t tries);
  const EntryId* pick_edge(Rng& rng, std::uint64_t tries);

  std::size_t live_;
  std::size_t higher_scores_;
  std::uint32_t picked_site_;
  FixedList<Aim, Scoreboard::most_aims> aims_;
  std::array<Edge, Probe::edge_slots> edges_;
  std::array<Site, Probe::site_slots> sites_;
  std::array<std::uint64_t, Probe::site_slots> closeness_;
  FixedList<std::uint32_t, Probe::edge_slots> edge_goals_;
  FixedList<std::uint32_t, Probe::edge_slots> count_goals_;
  FixedList<std::uint32_t, Probe::site_slots> site_goals_;
  /// Those with a new edge, and the others.
  std::array<FixedList<EntryId, 1U << 16U>, 2> to_study_;
  FixedList<Entry, 60'000> entries_;
  FixedList<std::uint64_t, 6U << 20U> words_;
  FixedList<Node, 3U << 18U> nodes_;
};

}  // namespace assay::detail
