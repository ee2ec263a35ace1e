// Generates, replays and shrinks in this process, with no test around the cases.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/property/choices.hpp"
#include "assay/trial/reporting.hpp"
#include "random_draws.hpp"
#include "replayer.hpp"
#include "shrinker.hpp"

namespace assay::detail {

class Workbench : public Judge {
 public:
  /// Draws an input, and gives it as text if the property fails on it.
  using Falsify = FunctionRef<std::optional<std::string>(Choices&)>;

  template <class G>
  Generated<G> generate(G&& generator, std::uint64_t seed, std::uint64_t size = 50) {
    random_.start(seed, size);
    Choices c(random_);
    return generator(c);
  }

  template <class G>
  Generated<G> replay(G&& generator, const std::vector<std::uint64_t>& draws) {
    return follow(generator, script_of(draws), Replayer::Ending::afresh);
  }

  /// Of the last case.
  std::vector<std::uint64_t> draws() const { return tape_->copy(); }
  std::vector<std::string> shown() const { return log_->shown(); }
  /// Of the last `minimal`.
  int attempts() const { return attempts_; }

  /// What the first failure among `cases` shrinks to, or "not found".
  std::string minimal(Falsify falsify, std::uint64_t seed, std::uint64_t cases = 1000) {
    falsify_ = falsify;
    attempts_ = 0;
    random_.discarded = false;
    seed = Rng(seed).word();
    for (std::uint64_t size = 0, tried = 0; size < cases && tried < 11 * cases; ++tried) {
      try {
        if (!generate(falsify, seed + tried, size)) {
          ++size;
          continue;
        }
      } catch (const Leaving& leaving) {
        leaving.report();
        continue;
      }
      replay(falsify, draws());
      return replay(falsify, draws_in(shrink(log_->trace(), *this))).value();
    }
    return "not found";
  }

 private:
  template <class G>
  Generated<G> follow(G& generator, const Trace& script, Replayer::Ending ending) {
    Replayer draws(script, ending, *tape_, *log_, nullptr);
    draws.showing = ending == Replayer::Ending::afresh;
    Choices c(draws);
    return generator(c);
  }

  std::optional<Trace> attempt(const Trace& script) override {
    ++attempts_;
    try {
      if (follow(falsify_, script, Replayer::Ending::zeros)) return log_->trace();
    } catch (const Leaving& leaving) {
      leaving.report();
    }
    return std::nullopt;
  }
  bool is_spent() override { return attempts_ >= 10'000; }

  std::unique_ptr<Tape> tape_ = std::make_unique_for_overwrite<Tape>();
  std::unique_ptr<ReplayLog> log_ = std::make_unique_for_overwrite<ReplayLog>();
  RandomDraws random_{*tape_, nullptr};
  Falsify falsify_;
  int attempts_ = 0;
};

}  // namespace assay::detail
