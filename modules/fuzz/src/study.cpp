// Which comparisons a study works on, and what needs no arithmetic.
#include "study.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace assay::detail {
namespace {

using Kind = Comparison::Kind;

constexpr std::size_t most_open = 48;
constexpr std::size_t most_settled = 96;
constexpr std::size_t most_guards = 24;

template <class T>
void keep_some(std::vector<T>& items, std::size_t most, Rng& rng) {
  for (std::size_t at = 0; at < std::min(most, items.size()); ++at) {
    std::swap(items[at], items[at + rng.index(items.size() - at)]);
  }
  if (items.size() > most) items.resize(most);
}

}  // namespace

Study::Study(CaseRunner& runner, SampleView sample, std::uint64_t budget)
    : runner_(runner),
      corpus_(runner.state().corpus),
      last_run_(runner.runs() + budget),
      last_effort_(effort() + budget * 6000) {
  base_.assign(sample);
}

void Study::learn_words(std::span<const Comparison> trace) {
  std::bitset<256> in_input;
  for (const Cell cell : base_.cells) in_input.set(cell & 0xFFU);
  Dictionary& dictionary = runner_.state().dictionary;
  for (const Comparison& traced : trace) {
    if (traced.kind == Kind::constant && traced.right < 0x100) {
      if (traced.left < 0x100 && in_input[traced.left & 0xFFU])
        dictionary.add(Dictionary::bytes, traced.right);
    } else if (traced.occurrence > 0) {
      continue;
    } else if (traced.kind == Kind::constant) {
      dictionary.add(Dictionary::integers,
                     sign_extended(traced.right, 8 * std::clamp<std::size_t>(traced.width, 1, 8)));
    } else if (traced.kind == Kind::texts && traced.right_is_fixed) {
      const Operands operands(traced);
      dictionary.add_word(operands.right_text);
      dictionary.add_word(operands.right_text.substr(0, traced.width));
    } else if (traced.kind == Kind::real_nearby &&
               std::isnormal(std::bit_cast<double>(traced.right))) {
      dictionary.add(Dictionary::reals, traced.right);
      nearby_reals_.push_back(std::bit_cast<double>(traced.right));
    }
  }
}

void Study::choose_targets(std::span<const Comparison> trace) {
  Rng& rng = runner_.rng();
  std::vector<const Comparison*> open;
  std::vector<const Comparison*> settled;
  std::unordered_set<std::uint64_t> seen;
  std::unordered_map<std::uint32_t, int> taken;
  // From the end, which is where the case differs from those that led to it.
  for (auto traced = trace.rbegin(); traced != trace.rend(); ++traced) {
    const bool is_text = traced->kind == Kind::texts;
    if (traced->kind == Kind::real_nearby) continue;
    if (has_equal_operands(*traced) && (!is_text || traced->left_size == traced->right_size)) {
      if (guards_.size() < most_guards && !is_text && seen.insert(traced->site).second)
        guards_.push_back({Operands(*traced)});
      continue;
    }
    // A site that has led nowhere is tried ever less often.
    const std::uint64_t setbacks = corpus_.setbacks(traced->site);
    if (setbacks > 2 && !Rng(last_run_ + traced->site).one_in(setbacks * setbacks / 8)) continue;
    if (!seen.insert(Rng(traced->left).word() ^ Rng(traced->right + 1).word() ^ traced->site)
             .second)
      continue;
    const int earlier = taken[traced->site]++;
    const bool is_last_of_loop = earlier == 0 && traced->occurrence > 0 && trace.size() < 2000;
    if (earlier < 2 && (corpus_.is_open(traced->site) || is_text || is_last_of_loop)) {
      open.push_back(&*traced);
    } else if (earlier < 4 || rng.one_in(static_cast<std::uint64_t>(earlier))) {
      settled.push_back(&*traced);
    }
  }
  std::stable_partition(open.begin(), open.end(),
                        [&](const Comparison* one) { return corpus_.is_open(one->site); });
  open.resize(std::min(open.size(), most_open));
  keep_some(settled, most_settled, rng);
  for (const Comparison* traced : open) open_.push_back({Operands(*traced)});
  for (const Comparison* traced : settled) settled_.emplace_back(*traced);
}

bool Study::substitute(const Operands& operands, std::size_t most) {
  runner_.state().aimed_site = operands.site + 1;
  for (const Substitution& edit :
       substitutions_for(operands, base_.view(), variables_, runner_.rng(), most)) {
    edited_ = base_;
    edit.apply(edited_);
    const Comparison* const found = find_same(trace_mended(edit.variable, operands.site), operands);
    if (edit.word && runner_.kept() != 0) runner_.state().dictionary.add_word(*edit.word);
    // Several words may pass for equal, where only a part is compared, so each is tried.
    if (found == nullptr || !has_equal_operands(*found) || edit.word) continue;
    const Sample solved = edited_;
    // The comparison may be for less or for more.
    for (const std::uint64_t beside : {edit.to - 1, edit.to + 1}) {
      if (beside <= edit.variable.bound && (most > 2 || edit.variable.bound > 0xFF))
        read_with(operands, edit.variable, beside);
    }
    edited_ = solved;
    return true;
  }
  return false;
}

// A loop that compares item by item, and leaves at the first that differs, shows no new edge for
// one more match. So after each, the next is solved in the same sample.
void Study::follow_loop(Operands solved) {
  const Sample first = base_;
  const bool did_mend = std::exchange(mends_, false);
  for (int step = 0; step < 100; ++step) {
    auto trace = runner_.trace(edited_.view(), solved.site);
    // The loop may have ended with the input.
    const bool has_ended =
        !trace.empty() && (has_equal_operands(trace.back()) || trace.back().left == 0);
    if (has_ended && (step > 0 || solved.occurrence > 0) && lengthen_edited())
      trace = runner_.trace(edited_.view(), solved.site);
    if (trace.empty() || has_equal_operands(trace.back())) break;
    Target next{Operands(trace.back())};
    if (std::pair(next.operands.occurrence, next.operands.byte) <=
            std::pair(solved.occurrence, solved.byte) ||
        (solved.kind != Kind::texts &&
         !std::all_of(
             trace.begin() + std::min<std::ptrdiff_t>(solved.occurrence, std::ssize(trace) - 1),
             trace.end() - 1, has_equal_operands)))
      break;
    if (!runner_.describe_last(base_)) break;
    variables_ = variables_of(base_.view());
    last_run_ += 16;
    if (!substitute(next.operands, 8) && !solve_with_each(next)) break;
    solved = next.operands;
  }
  mends_ = did_mend;
  base_ = first;
  variables_ = variables_of(base_.view());
}

void Study::run() {
  const auto trace = runner_.trace(base_.view());
  learn_words(trace);
  choose_targets(trace);
  if (!runner_.describe_last(base_)) return;
  variables_ = variables_of(base_.view());

  std::erase_if(open_, [&](const Target& target) {
    if (is_spent() || !substitute(target.operands, corpus_.is_open(target.operands.site) ? 12 : 4))
      return false;
    follow_loop(target.operands);
    return true;
  });
  const std::uint64_t last_run = last_run_;
  last_run_ = runner_.runs() + (last_run - std::min(last_run, runner_.runs())) / 4;
  for (const Operands& operands : settled_) {
    if (!is_spent()) substitute(operands, 2);
  }
  last_run_ = last_run;
  runner_.state().aimed_site = 0;
  explore_reals();
  if (!open_.empty()) find_influences();
  for (Target& target : open_) {
    if (is_spent() && !target.influences.empty()) continue;
    const std::uint32_t site = target.operands.site;
    const std::uint64_t closeness = corpus_.closeness()[site];
    runner_.state().aimed_site = site + 1;
    if (solve(target)) follow_loop(target.operands);
    std::uint8_t& setbacks = corpus_.setbacks(site);
    if (corpus_.closeness()[site] == closeness && setbacks < 64) ++setbacks;
  }
  runner_.state().aimed_site = 0;
}

}  // namespace assay::detail
