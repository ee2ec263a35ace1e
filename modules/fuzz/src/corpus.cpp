#include "corpus.hpp"

#include <bit>

#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

/// What a case costs before its body has done anything, in blocks.
constexpr std::uint64_t cost_of_a_case = 150;
constexpr std::size_t usual_draws = 200;

/// For 1, 2, 3, from 4, 8, 16, 32 and 128.
std::uint32_t bucket_of(std::uint32_t count) {
  if (count < 4) return count - (count > 0 ? 1 : 0);
  return count >= 128 ? 7 : std::min(static_cast<std::uint32_t>(std::bit_width(count)), 6U);
}

std::span<const std::uint32_t> touched_edges() {
  return {probe.touched, std::min(probe.touched_size, Probe::edge_slots)};
}

std::uint64_t key_of(Position place) {
  return stable_hash(place.file) + static_cast<std::uint64_t>(place.line);
}

}  // namespace

Corpus::Aim* Corpus::find_aim(Position place) {
  const auto found = std::ranges::find(aims_.all(), key_of(place), &Aim::key);
  return found != aims_.all().end() ? &*found : nullptr;
}

void Corpus::assess(std::size_t draws, std::span<const Scoreboard::Score> scores, Claims& claims) {
  claims.counts.clear();
  claims.scores.clear();
  claims.sites.assign(probe.nearer, probe.nearer + std::min(probe.nearer_size, Probe::most_nearer));
  // A long case can often come nearer just by its length, and would make all that follows slow.
  std::erase_if(claims.sites, [&](std::uint32_t site) {
    const EntryId owner = sites_[site].owner;
    if (draws <= usual_draws || owner == 0 || !is_open(site) || draws <= entry(owner).draws + 4)
      return false;
    closeness_[site] = sites_[site].closeness;
    return true;
  });
  std::uint64_t cost = cost_of_a_case + 2 * draws;
  std::uint64_t path = 0;
  const auto is_better_than = [&](EntryId owner) {
    return owner == 0 || draws < entry(owner).draws;
  };
  for (const std::uint32_t slot : touched_edges()) {
    const std::uint32_t count = probe.edges[slot].count;
    Edge& edge = edges_[slot];
    if (count == Probe::label_count) {
      // It is worth keeping a case for, but no more promising than a count.
      if (is_better_than(edge.owners[1])) claims.counts.push_back(8 * slot + 1);
      continue;
    }
    edge.hits += edge.hits < ~0U / 2 ? 1 : 0;
    cost += count;
    path += std::uint64_t{slot} * slot;
    if (is_better_than(edge.owners[0])) claims.counts.push_back(8 * slot);
    if (count < 2) continue;
    const std::uint32_t bucket = bucket_of(count);
    if (is_better_than(edge.owners[bucket])) claims.counts.push_back(8 * slot + bucket);
  }
  claims.cost = cost;
  claims.path = path;
  for (const Scoreboard::Score& score : scores) {
    const Aim* const aim = find_aim(score.place);
    const bool is_best = aim == nullptr ? aims_.room() > 0
                                        : score.value > aim->score || (score.value == aim->score &&
                                                                       is_better_than(aim->owner));
    if (is_best) claims.scores.push_back(score);
  }
}

void Corpus::confirm(Claims& claims) {
  std::erase_if(claims.counts,
                [](std::uint32_t claim) { return probe.edges[claim / 8].stamp != probe.stamp; });
}

void Corpus::hand_over(EntryId& owner, EntryId to) {
  if (to != 0 && entry(to).goals++ == 0) ++live_;
  if (owner != 0 && --entry(owner).goals == 0) --live_;
  owner = to;
}

EntryId Corpus::add(SampleView sample, std::span<const std::uint64_t> draws, const Claims& claims) {
  if (entries_.room() == 0 || words_.room() < draws.size() + sample.cells.size() ||
      nodes_.room() < sample.nodes.size()) {
    return 0;
  }
  entries_.add({.first_word = words_.append(draws),
                .draws = draws.size(),
                .cells = sample.cells.size(),
                .first_node = nodes_.append(sample.nodes),
                .nodes = sample.nodes.size(),
                .cost = claims.cost});
  words_.append(sample.cells);
  const auto id = static_cast<EntryId>(entries_.size());

  bool has_new_edge = false;
  for (const std::uint32_t claim : claims.counts) {
    EntryId& owner = edges_[claim / 8].owners[claim % 8];
    if (owner == 0) claim % 8 == 0 ? edge_goals_.add(claim / 8) : count_goals_.add(claim);
    if (claim % 8 == 0 && (owner == 0 || entry(owner).awaits_study)) has_new_edge = true;
    hand_over(owner, id);
  }
  bool is_nearer = false;
  for (const std::uint32_t site : claims.sites) {
    if (sites_[site].tries == 0) site_goals_.add(site);
    const EntryId owner = sites_[site].owner;
    if (std::exchange(sites_[site].closeness, closeness_[site]) != closeness_[site] || owner == 0) {
      sites_[site].tries = 1;
      is_nearer = true;
    }
    is_nearer = is_nearer || entry(owner).awaits_study;
    // Equal operands that have led somewhere are kept by the edge that they led to.
    hand_over(sites_[site].owner, is_open(site) || !has_new_edge ? id : 0);
  }
  for (const Scoreboard::Score& score : claims.scores) {
    if (find_aim(score.place) == nullptr) aims_.add({key_of(score.place), score.value, 0});
    Aim* const aim = find_aim(score.place);
    if (aim == nullptr) continue;
    higher_scores_ += score.value > aim->score ? 1 : 0;
    aim->score = score.value;
    hand_over(aim->owner, id);
  }
  entry(id).awaits_study = has_new_edge || is_nearer;
  if (entry(id).awaits_study) to_study_[has_new_edge ? 0 : 1].add(id);
  return id;
}

bool Corpus::is_full() const {
  return entries_.room() == 0 || words_.room() < words_.size() / 8 ||
         nodes_.room() < nodes_.size() / 8;
}

void Corpus::clear() {
  for (const std::uint32_t slot : edge_goals_.all()) edges_[slot] = {};
  for (const std::uint32_t claim : count_goals_.all()) edges_[claim / 8] = {};
  for (const std::uint32_t site : site_goals_.all())
    sites_[site] = {.setbacks = sites_[site].setbacks};
  closeness_.fill(0);
  live_ = 0;
  aims_.clear();
  edge_goals_.clear();
  count_goals_.clear();
  site_goals_.clear();
  for (auto& waiting : to_study_) waiting.clear();
  entries_.clear();
  words_.clear();
  nodes_.clear();
}

const EntryId* Corpus::pick_site(Rng& rng, std::uint64_t tries) {
  Site* best = nullptr;
  for (int looked = 0; looked < 16 && !site_goals_.empty(); ++looked) {
    const std::uint32_t site = rng.among(site_goals_);
    if (!is_open(site) || sites_[site].owner == 0) continue;
    if (best == nullptr || sites_[site].tries < best->tries) best = &sites_[picked_site_ = site];
  }
  if (best == nullptr) return nullptr;
  best->tries += static_cast<std::uint32_t>(std::min<std::uint64_t>(tries, ~0U - best->tries));
  return &best->owner;
}

const EntryId* Corpus::pick_edge(Rng& rng, std::uint64_t tries) {
  if (edge_goals_.empty()) return nullptr;
  const std::size_t count = edge_goals_.size();
  // The latest are where the search is getting on.
  const std::size_t among = rng.one_in(4) ? std::min(count, 8 + count / 16) : count;
  Edge* best = nullptr;
  for (std::uint64_t left = std::uint64_t{1} << rng.up_to(6); left > 0; --left) {
    Edge& edge = edges_[edge_goals_[count - 1 - rng.index(among)]];
    if (best == nullptr || edge.hits < best->hits) best = &edge;
  }
  best->hits += static_cast<std::uint32_t>(best->hits < ~0U / 2 ? tries / 4 : 0);
  // A larger case has more to work with.
  const EntryId& repeated = best->owners[rng.index(best->owners.size())];
  return repeated != 0 && rng.one_in(2) ? &repeated : best->owners.data();
}

const EntryId* Corpus::pick_goal(Rng& rng, std::uint64_t tries) {
  if (!aims_.empty() && (edge_goals_.empty() || rng.one_in(2)))
    return &aims_[rng.index(aims_.size())].owner;
  const std::uint64_t roll = rng.up_to(15);
  if (const EntryId* const nearest = roll < 3 ? pick_site(rng, tries) : nullptr) return nearest;
  if (roll < 14 || count_goals_.empty()) return pick_edge(rng, tries);
  const std::uint32_t claim = rng.among(count_goals_);
  return &edges_[claim / 8].owners[claim % 8];
}

EntryId Corpus::next_to_study(Rng& rng) {
  for (auto& waiting : to_study_) {
    while (!waiting.empty()) {
      const Entry& last = entry(waiting[waiting.size() - 1]);
      if (last.awaits_study && last.goals > 0) break;
      waiting.drop_last();
    }
  }
  const bool takes_other = to_study_[0].empty() || (!to_study_[1].empty() && rng.one_in(5));
  const auto& waiting = to_study_[takes_other ? 1 : 0];
  return waiting.empty() ? EntryId{0} : waiting[waiting.size() - 1];
}

SampleView Corpus::sample_of(EntryId id) const {
  const Entry& found = entries_[id - 1U];
  return {nodes_.all().subspan(found.first_node, found.nodes),
          words_.all().subspan(found.first_word + found.draws, found.cells)};
}

std::span<const std::uint64_t> Corpus::draws_of(EntryId id) const {
  const Entry& found = entries_[id - 1U];
  return words_.all().subspan(found.first_word, found.draws);
}

std::vector<EntryId> Corpus::live_entries() const {
  std::vector<EntryId> live;
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    if (entries_[at].goals > 0) live.push_back(static_cast<EntryId>(at + 1));
  }
  return live;
}

std::vector<EntryId> Corpus::shortest_entries(std::size_t most) const {
  std::vector<EntryId> owners;
  for (const std::uint32_t slot : edge_goals_.all()) {
    const EntryId owner = edges_[slot].owners[0];
    if (entries_[owner - 1U].cells <= 5) owners.push_back(owner);
  }
  std::ranges::sort(owners, {}, [&](EntryId id) { return std::pair(entries_[id - 1U].cells, id); });
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
  owners.resize(std::min(owners.size(), most));
  return owners;
}

std::vector<std::uint32_t> Corpus::sites_owned_by(EntryId id) const {
  std::vector<std::uint32_t> owned;
  for (const std::uint32_t site : site_goals_.all()) {
    if (sites_[site].owner == id && is_open(site)) owned.push_back(site);
  }
  return owned;
}

std::vector<std::uint32_t> Corpus::edges_owned_by(EntryId id) const {
  std::vector<std::uint32_t> owned;
  for (const std::uint32_t slot : touched_edges()) {
    if (edges_[slot].owners[0] == id) owned.push_back(slot);
  }
  return owned;
}

}  // namespace assay::detail
