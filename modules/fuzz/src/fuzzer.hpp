// The coverage-guided search. It shares its effort among new cases, random variations of kept ones,
// and studies of their comparisons. Effort is counted in blocks of code that have run, not in time,
// so a seed gives the same search each time. It knows no process and no file.
#pragma once

#include "bench.hpp"
#include "mutator.hpp"

namespace assay::detail {

class Fuzzer final : private Material {
 public:
  /// Borrows both, and goes on from what `knowledge` holds.
  Fuzzer(Knowledge& knowledge, Subject& subject, std::uint64_t seed);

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

  SampleView other_sample(Dice& dice) override;
  std::string_view word(Dice& dice) override { return dictionary_.pick_word(dice); }
  std::optional<Cell> byte(Dice& dice) override {
    return dictionary_.pick(Dictionary::bytes, dice);
  }
  std::optional<Cell> integer(Dice& dice) override {
    return dictionary_.pick(Dictionary::integers, dice);
  }
  std::optional<Cell> real(Dice& dice) override {
    return dictionary_.pick(Dictionary::reals, dice);
  }

  Knowledge& knowledge_;
  Corpus& corpus_;
  Dictionary& dictionary_;
  Bench bench_;
  Mutator mutator_;
  Sample sample_;
  std::uint64_t invented_ = 0;
};

}  // namespace assay::detail
