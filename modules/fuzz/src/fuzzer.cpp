#include "fuzzer.hpp"

#include <cstdlib>

#include "study.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_fuzzed_values = 10'000;
/// The shares of the effort, in the order of Activity. Studies take theirs only while some wait.
constexpr std::array<std::uint64_t, activities> shares = {2, 50, 40, 8};
constexpr std::int64_t first_generated = 32;

std::uintptr_t layout_of_code() {
  return reinterpret_cast<std::uintptr_t>(&probe) ^ reinterpret_cast<std::uintptr_t>(&std::abort)
                                                        << 1U;
}

std::size_t weight_of(const Sample& sample) {
  std::size_t weight = 0;
  for (const Node& node : sample.nodes) weight += node.has_cells() ? node.count : 1;
  return weight;
}

}  // namespace

Fuzzer::Fuzzer(SearchState& state, Subject& subject, std::uint64_t seed)
    : state_(state),
      corpus_(state.corpus),
      dictionary_(state.dictionary),
      runner_(state, subject, Rng(seed).word() + ++state.processes * 0x632BE59BD9B4E019U),
      mutator_(runner_.rng().word(), *this, most_fuzzed_values) {
  const std::uintptr_t earlier = std::exchange(state.layout, layout_of_code());
  if (earlier == 0 || earlier == state.layout) return;
  state.inbox.make_room();
  for (const EntryId id : corpus_.live_entries()) {
    const bool is_studied = !corpus_.entry(id).awaits_study || corpus_.entry(id).crashes > 0;
    state.inbox.add(
        {is_studied ? Inbox::Kind::studied_draws : Inbox::Kind::draws, corpus_.draws_of(id)});
  }
  corpus_.clear();
}

void Fuzzer::load_seed_file(std::span<const Cell> bytes) {
  const auto is_text = [](const Node& node) {
    return node.role == Node::Role::row && node.is_textual();
  };
  // Any case that has a string or bytes will do to put it in.
  for (std::uint64_t size = 4; std::ranges::none_of(sample_.nodes, is_text); ++size) {
    state_.has_no_text = state_.has_no_text || size > 100;
    if (state_.has_no_text) return;
    runner_.run({}, size);
    if (!runner_.describe_last(sample_)) sample_ = {};
  }
  std::string text;
  for (const Cell cell : bytes) text += static_cast<char>(cell);
  std::vector<Cell> cells;
  bool has_fitted = false;
  for (std::size_t node = 0, places = 0; node < sample_.nodes.size() && places < 4; ++node) {
    const Node& row = sample_.nodes[node];
    if (!is_text(row)) continue;
    ++places;
    cells.clear();
    append_text(cells, row, text);
    has_fitted = has_fitted || cells.size() <= row.most;
    Sample seeded = sample_;
    seeded.splice_row(node, 0, row.count, cells);
    runner_.run(seeded.view());
  }
  state_.seeds_cut += has_fitted ? 0 : 1;
}

void Fuzzer::load() {
  const Inbox::Item item = state_.inbox.take();
  if (item.kind == Inbox::Kind::seed_file) return load_seed_file(item.words);
  runner_.run_draws(item.words);
  if (runner_.kept() != 0 && item.kind == Inbox::Kind::studied_draws) {
    corpus_.entry(runner_.kept()).awaits_study = false;
    Study(runner_, corpus_.sample_of(runner_.kept()), 0).learn_words();
  }
}

SampleView Fuzzer::other_sample(Rng& rng) {
  const EntryId other = corpus_.any_entry(rng);
  return other != 0 ? corpus_.sample_of(other) : SampleView();
}

const EntryId* Fuzzer::pick_goal(std::uint64_t tries) {
  const EntryId* goal = nullptr;
  for (int left = 8; left > 0; --left) {
    goal = corpus_.pick_goal(runner_.rng(), tries);
    const std::uint64_t crashes = goal != nullptr ? corpus_.entry(*goal).crashes : 0;
    if (runner_.rng().one_in(1 + crashes * crashes)) break;
  }
  return goal;
}

void Fuzzer::vary() {
  constexpr std::uint64_t tries = 64;
  constexpr std::uint64_t effort = tries * 600;
  const EntryId* const goal = pick_goal(tries);
  const std::uint64_t until = state_.spent[varying] + effort;
  for (std::uint64_t tried = 0; tried < tries && *goal != 0; ++tried) {
    if (tried >= 2 && state_.spent[varying] > until) break;
    // A variation that has taken the goal over is the one to go on from.
    state_.parent = *goal;
    dictionary_.start_case();
    sample_.assign(corpus_.sample_of(*goal));
    const std::size_t size = weight_of(sample_);
    mutator_.mutate(sample_);
    const auto site = corpus_.site_of(goal);
    runner_.run_smaller(sample_.view(),
                        !site.empty() && weight_of(sample_) < size ? site : site.first(0));
  }
}

void Fuzzer::study(EntryId entry) {
  state_.parent = entry;
  // One that has ended the process is begun again, without the site that was to blame.
  if (corpus_.entry(entry).crashes < 4) {
    Study study(runner_, corpus_.sample_of(entry), 600);
    study.trim(entry);
    study.run();
  }
  corpus_.entry(entry).awaits_study = false;
}

void Fuzzer::restudy() {
  state_.parent = *pick_goal(0);
  sample_.assign(corpus_.sample_of(state_.parent));
  // The smallest case that has a goal may lack what the next one needs.
  if (runner_.rng().one_in(2)) mutator_.mutate(sample_);
  Study(runner_, sample_.view(), 1500).run();
}

Activity Fuzzer::choose_activity() {
  if (!corpus_.has_goal() || state_.passed + state_.discarded < first_generated) return generating;
  const bool has_backlog = corpus_.next_to_study(runner_.rng()) != 0;
  const auto used = [&](Activity activity) { return state_.spent[activity] / shares[activity]; };
  // Studies save up only a little while there is nothing to study.
  constexpr std::uint64_t most_saved = 2'000'000;
  const std::uint64_t least = used(varying) - std::min(used(varying), most_saved);
  for (const Activity activity : {studying, restudying}) {
    state_.spent[activity] = std::max(state_.spent[activity], least * shares[activity]);
  }
  return std::min({has_backlog ? studying : restudying, varying, generating},
                  [&](Activity one, Activity other) { return used(one) < used(other); });
}

void Fuzzer::step() {
  state_.parent = 0;
  state_.aimed_site = 0;
  dictionary_.start_case();
  if (!state_.inbox.empty()) {
    state_.activity = generating;
    const std::uint64_t spent = state_.spent[generating];
    for (int left = 64; left > 0 && !state_.inbox.empty(); --left) load();
    state_.spent[generating] = spent;
    return;
  }
  if (!std::exchange(state_.is_loaded, true)) state_.gains_when_loaded = corpus_.gains();
  switch (state_.activity = choose_activity()) {
    case varying:
      return vary();
    case studying:
      return study(corpus_.next_to_study(runner_.rng()));
    case restudying:
      return restudy();
    default:
      for (int left = 16; left > 0; --left)
        runner_.run({}, generated_++ % (Distribution::max_size + 1));
  }
}

}  // namespace assay::detail
