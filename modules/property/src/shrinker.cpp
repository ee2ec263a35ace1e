#include "shrinker.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "dice.hpp"

namespace assay::detail {
namespace {

struct JudgeSpent {};
struct PassStalled {};

constexpr std::array shortening_passes = {hoist_descendants, delete_items,   delete_runs,
                                          repeat_one_item,   count_up_items, spell_out_characters,
                                          merge_terms};
constexpr std::array lowering_passes = {zero_items,       zero_spans, lower_equals,
                                        lower_neighbours, lower_each, sort_siblings};
constexpr std::array thorough_passes = {
    move_items_on,     delete_from_twin_lists,   move_amounts,      lower_pairs,
    delete_and_adjust, try_earlier_alternatives, delete_item_pairs, exchange_values,
    swap_parts,        lower_count_and_delete,   lower_by_leaps};

std::uint64_t fingerprint(const Trace& script) {
  std::uint64_t hash = 0;
  for (const TraceToken& token : script) {
    hash = token.is_draw() ? Dice(hash ^ token.value).word()
                           : std::rotl(hash, 7) + static_cast<std::uint64_t>(token.role);
  }
  return hash;
}

}  // namespace

Shrinker::Shrinker(Trace failing, Judge& judge)
    : judge_(judge), best_(std::make_shared<const Outline>(std::move(failing))) {
  tried_.insert(fingerprint(best_->tokens));
}

bool Shrinker::consider(Edit& edit) {
  // Many passes are quadratic. On a large case each gets a few tries, and the others their turn.
  if (++misses_ > std::max<std::size_t>(48, 40'000 / (100 + best_->draws.size())))
    throw PassStalled();
  const std::optional<Trace> script = std::move(edit).script();
  if (!script || !tried_.insert(fingerprint(*script)).second) return false;
  if (judge_.is_spent()) throw JudgeSpent();

  std::optional<Trace> result = judge_.attempt(*script);
  if (!result || complexity(*result) >= complexity(best_->tokens)) return false;
  tried_.insert(fingerprint(*result));
  best_ = std::make_shared<const Outline>(std::move(*result));
  misses_ = 0;
  judge_.keep();
  return true;
}

void Shrinker::for_each(std::size_t (*count)(const Outline&),
                        FunctionRef<void(const Outline&, std::size_t)> step) {
  for (std::size_t index = 0; index < count(*best_);) {
    const auto before = best_;
    step(*before, index);
    if (best_ == before) ++index;
  }
}

bool Shrinker::run_pass(FunctionRef<void(Shrinker&)> pass) {
  const auto before = best_;
  misses_ = 0;
  try {
    pass(*this);
  } catch (const PassStalled&) {  // NOLINT(bugprone-empty-catch)
  }
  return best_ != before;
}

void Shrinker::run() {
  const auto pays = [&](auto* pass) { return run_pass(pass); };
  try {
    for (int round = 1;; ++round) {
      const auto before = best_;
      while (std::ranges::count_if(shortening_passes, pays) > 0) {
      }
      std::ranges::for_each(lowering_passes, pays);
      run_pass([&](Shrinker& self) { repeat_progress(self, *before); });
      // Those can creep on for long where a thorough one would leap.
      if (best_ == before || round % 8 == 0) std::ranges::find_if(thorough_passes, pays);
      if (best_ == before) return;
    }
  } catch (const JudgeSpent&) {  // NOLINT(bugprone-empty-catch)
  }
}

Trace shrink(Trace failing, Judge& judge) {
  Shrinker shrinker(std::move(failing), judge);
  shrinker.run();
  return shrinker.best()->tokens;
}

std::uint64_t find_least(std::uint64_t known, FunctionRef<bool(std::uint64_t)> works) {
  if (known == 0 || works(0)) return 0;
  std::uint64_t failed = 0;
  while (known - failed > 1) {
    // First the number of digits, from below; then the digits.
    const auto low = static_cast<unsigned>(std::bit_width(failed));
    const auto high = static_cast<unsigned>(std::bit_width(known));
    const std::uint64_t guess = high > low + 1
                                    ? std::uint64_t{1} << std::min(2 * low, (low + high - 1) / 2)
                                    : failed + (known - failed) / 2;
    (works(guess) ? known : failed) = guess;
  }
  return known;
}

}  // namespace assay::detail
