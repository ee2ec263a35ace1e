// The coverage-guided search. It shares its effort among new cases, random variations of kept ones,
// and studies of their comparisons. Effort is counted in blocks of code that have run, not in time,
// so a seed gives the same search each time. It knows no process and no file.
#pragma once

#include "case_runner.hpp"
#include "mutator.hpp"

namespace assay::detail {

class Fuzzer final : private Hints {
 public:
  /// Borrows both, and goes on from what `state` holds.
  Fuzzer(SearchState& state, Subject& subject, std::uint64_t seed);

  /// Runs some dozens or hundreds of cases.
  void step();

 private:
  void load();
  void load_seed_file(std::span<const Cell> bytes);
  Activity choose_activity();
  void vary();
  void study(EntryId entry);
  void restudy();
  const EntryId* pick_goal(std::uint64_t tries);

  SampleView other_sample(Rng& rng) override;
  std::string_view word(Rng& rng) override { return dictionary_.pick_word(rng); }
  std::optional<Cell> byte(Rng& rng) override { return dictionary_.pick(Dictionary::bytes, rng); }
  std::optional<Cell> integer(Rng& rng) override {
    return dictionary_.pick(Dictionary::integers, rng);
  }
  std::optional<Cell> real(Rng& rng) override { return dictionary_.pick(Dictionary::reals, rng); }

  SearchState& state_;
  Corpus& corpus_;
  Dictionary& dictionary_;
  CaseRunner runner_;
  Mutator mutator_;
  Sample sample_;
  std::uint64_t generated_ = 0;
};

}  // namespace assay::detail
