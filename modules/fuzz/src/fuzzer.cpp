#include "fuzzer.hpp"

#include <cstdlib>

#include "study.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_fuzzed_values = 10'000;
/// The shares of the effort, in the order of Activity. Studies take theirs only while some wait.
constexpr std::array<std::uint64_t, activities> shares = {2, 50, 40, 8};
constexpr std::int64_t first_invented = 32;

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

Fuzzer::Fuzzer(Knowledge& knowledge, Subject& subject, std::uint64_t seed)
    : knowledge_(knowledge),
      corpus_(knowledge.corpus),
      dictionary_(knowledge.dictionary),
      bench_(knowledge, subject, Dice(seed).word() + ++knowledge.processes * 0x632BE59BD9B4E019U),
      mutator_(bench_.dice().word(), *this, most_fuzzed_values) {
  const std::uintptr_t earlier = std::exchange(knowledge.layout, layout_of_code());
  if (earlier == 0 || earlier == knowledge.layout) return;
  knowledge.inbox.make_room();
  for (const EntryId id : corpus_.live_entries()) {
    const bool is_studied = !corpus_.entry(id).awaits_study || corpus_.entry(id).strikes > 0;
    knowledge.inbox.add(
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
    knowledge_.has_no_text = knowledge_.has_no_text || size > 100;
    if (knowledge_.has_no_text) return;
    bench_.run({}, size);
    if (!bench_.describe_last(sample_)) sample_ = {};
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
    bench_.run(seeded.view());
  }
  knowledge_.seeds_cut += has_fitted ? 0 : 1;
}

void Fuzzer::load() {
  const Inbox::Item item = knowledge_.inbox.take();
  if (item.kind == Inbox::Kind::seed_file) return load_seed_file(item.words);
  bench_.run_draws(item.words);
  if (bench_.kept() != 0 && item.kind == Inbox::Kind::studied_draws) {
    corpus_.entry(bench_.kept()).awaits_study = false;
    Study(bench_, corpus_.sample_of(bench_.kept()), 0).learn_words();
  }
}

SampleView Fuzzer::other_sample(Dice& dice) {
  const EntryId other = corpus_.any_entry(dice);
  return other != 0 ? corpus_.sample_of(other) : SampleView();
}

const EntryId* Fuzzer::pick_goal(std::uint64_t tries) {
  const EntryId* goal = nullptr;
  for (int left = 8; left > 0; --left) {
    goal = corpus_.pick_goal(bench_.dice(), tries);
    const std::uint64_t strikes = goal != nullptr ? corpus_.entry(*goal).strikes : 0;
    if (bench_.dice().one_in(1 + strikes * strikes)) break;
  }
  return goal;
}

void Fuzzer::vary() {
  constexpr std::uint64_t tries = 64;
  constexpr std::uint64_t effort = tries * 600;
  const EntryId* const goal = pick_goal(tries);
  const std::uint64_t until = knowledge_.spent[varying] + effort;
  for (std::uint64_t tried = 0; tried < tries && *goal != 0; ++tried) {
    if (tried >= 2 && knowledge_.spent[varying] > until) break;
    // A variation that has taken the goal over is the one to go on from.
    knowledge_.parent = *goal;
    dictionary_.start_case();
    sample_.assign(corpus_.sample_of(*goal));
    const std::size_t size = weight_of(sample_);
    mutator_.mutate(sample_);
    const auto site = corpus_.site_of(goal);
    bench_.run_smaller(sample_.view(),
                       !site.empty() && weight_of(sample_) < size ? site : site.first(0));
  }
}

void Fuzzer::study(EntryId entry) {
  knowledge_.parent = entry;
  // One that has ended the process is begun again, without the site that was to blame.
  if (corpus_.entry(entry).strikes < 4) {
    Study study(bench_, corpus_.sample_of(entry), 600);
    study.trim(entry);
    study.run();
  }
  corpus_.entry(entry).awaits_study = false;
}

void Fuzzer::restudy() {
  knowledge_.parent = *pick_goal(0);
  sample_.assign(corpus_.sample_of(knowledge_.parent));
  // The smallest case that has a goal may lack what the next one needs.
  if (bench_.dice().one_in(2)) mutator_.mutate(sample_);
  Study(bench_, sample_.view(), 1500).run();
}

Activity Fuzzer::choose_activity() {
  if (!corpus_.has_goal() || knowledge_.passed + knowledge_.discarded < first_invented)
    return inventing;
  const bool has_backlog = corpus_.next_to_study(bench_.dice()) != 0;
  const auto used = [&](Activity activity) {
    return knowledge_.spent[activity] / shares[activity];
  };
  // Studies save up only a little while there is nothing to study.
  constexpr std::uint64_t most_saved = 2'000'000;
  const std::uint64_t least = used(varying) - std::min(used(varying), most_saved);
  for (const Activity activity : {studying, restudying}) {
    knowledge_.spent[activity] = std::max(knowledge_.spent[activity], least * shares[activity]);
  }
  return std::min({has_backlog ? studying : restudying, varying, inventing},
                  [&](Activity one, Activity other) { return used(one) < used(other); });
}

void Fuzzer::step() {
  knowledge_.parent = 0;
  knowledge_.aimed_site = 0;
  dictionary_.start_case();
  if (!knowledge_.inbox.empty()) {
    knowledge_.activity = inventing;
    const std::uint64_t spent = knowledge_.spent[inventing];
    for (int left = 64; left > 0 && !knowledge_.inbox.empty(); --left) load();
    knowledge_.spent[inventing] = spent;
    return;
  }
  if (!std::exchange(knowledge_.is_loaded, true)) knowledge_.gains_when_loaded = corpus_.gains();
  switch (knowledge_.activity = choose_activity()) {
    case varying:
      return vary();
    case studying:
      return study(corpus_.next_to_study(bench_.dice()));
    case restudying:
      return restudy();
    default:
      for (int left = 16; left > 0; --left) bench_.run({}, invented_++ % (Taste::max_size + 1));
  }
}

}  // namespace assay::detail
