#include "shrinker.hpp"

#include <algorithm>
#include <bit>

#include "passes.hpp"
#include "rng.hpp"

namespace assay::detail {
namespace {

struct JudgeSpent {};
struct TurnOver {};

/// Of an edit that is impossible, or was tried before, as a share of an attempt.
constexpr double cost_of_no_attempt = 1.0 / 8;

std::uint64_t fingerprint(const Trace& script) {
  std::uint64_t hash = 0;
  for (const TraceToken& token : script) {
    hash = token.is_draw() ? Rng(hash ^ token.value).word() + std::uint64_t{token.reserved}
                           : std::rotl(hash, 7) + static_cast<std::uint64_t>(token.role);
  }
  return hash;
}

}  // namespace

Trace shrink(Trace failing, Judge& judge) {
  Shrinker shrinker(std::move(failing), judge);
  try {
    run_passes(shrinker);
  } catch (const JudgeSpent&) {  // NOLINT(bugprone-empty-catch)
  }
  return shrinker.best()->tokens;
}

Shrinker::Shrinker(Trace failing, Judge& judge) : judge_(judge) {
  adopt(std::move(failing));
  weight_at_gain_ = weight_of(*best_);
}

Shrinker::Weight Shrinker::weight_of(const Outline& outline) {
  Weight weight{.size = outline.size()};
  for (const std::size_t at : outline.draws) {
    weight.bits += static_cast<std::size_t>(std::bit_width(outline.tokens[at].value));
  }
  return weight;
}

void Shrinker::adopt(Trace trace) {
  failed_[fingerprint(trace)] = true;
  best_ = std::make_shared<const Outline>(std::move(trace));
  const Weight now = weight_of(*best_);
  const auto fell = [](std::size_t from, std::size_t to) { return to + from / 8 < from; };
  if (fell(weight_at_gain_.size, now.size) || fell(weight_at_gain_.bits, now.bits)) {
    weight_at_gain_ = now;
    effort_at_gain_ = effort_;
  }
}

// Many passes are quadratic. On a large case each gets a few tries, and then the others their turn.
double Shrinker::turn_length() const {
  return std::max(80.0, 12'000 / static_cast<double>(40 + best_->size()));
}

void Shrinker::count_effort() {
  if (effort_ - std::max(effort_at_turn_, effort_at_gain_) > turn_length()) throw TurnOver();
  effort_ += cost_of_no_attempt;
}

bool Shrinker::fails(Edit& edit) {
  count_effort();
  const std::optional<Trace> script = std::move(edit).script();
  if (!script) return false;
  const auto [known, is_new] = failed_.try_emplace(fingerprint(*script));
  if (!is_new) return known->second;
  if (judge_.is_spent()) throw JudgeSpent();

  effort_ += 1 - cost_of_no_attempt;
  std::optional<Trace> result = judge_.attempt(*script);
  if (!result) return false;
  known->second = true;
  if (complexity(*result) < complexity(best_->tokens)) {
    adopt(std::move(*result));
    judge_.keep();
  }
  return true;
}

bool Shrinker::improves(Edit& edit) {
  const auto before = best_;
  fails(edit);
  return best_ != before;
}

bool Shrinker::take_turn(FunctionRef<void()> pass) {
  const auto before = best_;
  effort_at_turn_ = effort_;
  try {
    pass();
  } catch (const TurnOver&) {  // NOLINT(bugprone-empty-catch)
  }
  return best_ != before;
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

bool go_far(std::uint64_t most, FunctionRef<bool(std::uint64_t)> go) {
  if (most == 0) return false;
  if (go(most)) return true;
  if (!go(1) && (most < 2 || !go(2))) return false;
  find_least(most - 1, [&](std::uint64_t short_by) { return go(most - short_by); });
  return true;
}

}  // namespace assay::detail
