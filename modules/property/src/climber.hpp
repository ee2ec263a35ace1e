// Steers an ordinary run by `assay::maximize`. It keeps the case with the highest score for each
// aim, and proposes the next case from that. A run has only some dozens of cases for this, so
// besides random changes it searches along one number at a time, and favours whichever has gained
// more.
#pragma once

#include <array>
#include <vector>

#include "mutator.hpp"
#include "scores.hpp"

namespace assay::detail {

class Climber {
 public:
  explicit Climber(std::uint64_t seed);

  /// The next case. It has no nodes while no case has had a score.
  SampleView propose();
  /// Takes a case that has passed, whether it was proposed or not.
  void learn(const Sample& sample, std::span<const Scoreboard::Score> scores);

 private:
  enum Move : std::size_t { step, mutation, none };

  /// The search along one number.
  struct Line {
    double stride = 0;  ///< With its direction. Zero before the first step.
    int misses = 0;
    int hits = 0;
  };

  struct Aim {
    Position place;
    double score = 0;
    Sample best;
    std::vector<Line> lines = {};  ///< For each cell.
    std::size_t cell = 0;          ///< Whose turn it is.
    double jump = 0;               ///< Where the last step says that the score is zero.
    std::array<double, 2> gains = {};
  };

  bool take_step(Aim& aim);
  void judge_step(Aim& aim, double score);

  Rng rng_;
  Hints no_hints_;
  Mutator mutator_;
  std::vector<Aim> aims_;
  std::size_t turn_ = 0;
  Sample proposal_;
  Move move_ = none;
  double moved_ = 0;  ///< By the last step.
  bool has_jumped_ = false;
};

}  // namespace assay::detail
