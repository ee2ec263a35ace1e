// Works on the comparisons of one case, to make each come out the other way. It first puts the
// other operand wherever one occurs in the input. For those that have never been equal it then
// finds which knobs move them, and solves for those. An edit that breaks an earlier equality, such
// as a checksum, is mended with another knob. Every case that it tries is offered to the corpus.
#pragma once

#include <optional>
#include <vector>

#include "bench.hpp"
#include "solving.hpp"

namespace assay::detail {

class Study {
 public:
  /// It stops after about `budget` cases, or fewer if they are slow.
  Study(Bench& bench, SampleView sample, std::uint64_t budget);

  /// Makes the sample, which is that of `entry`, shorter while it keeps the edges of that.
  void trim(EntryId entry);
  void run();
  /// Only adds to the dictionary, as `run` does too.
  void learn_words() { learn_words(bench_.trace(base_.view())); }

 private:
  /// A knob that moves a comparison, and a second point on it.
  struct Lever {
    Knob knob;
    Point probed;

    /// For each step of the knob, if `probed` is one away.
    std::optional<std::uint64_t> slope(const Reading& from) const;
  };
  struct Target {
    Operands operands;
    std::vector<Lever> levers = {};
  };

  bool is_spent() const { return bench_.runs() >= last_run_ || effort() >= last_effort_; }
  std::uint64_t effort() const { return bench_.knowledge().spent[bench_.knowledge().activity]; }
  /// Adds some random characters to its first text. False if it has none with room.
  bool lengthen_edited();
  void append_tokens();
  void choose_targets(std::span<const Comparison> trace);
  void learn_words(std::span<const Comparison> trace);

  /// Runs `edited_`, in which `turned` was turned, and mends the guards that it has broken.
  std::span<const Comparison> trace_mended(const Knob& turned, std::uint32_t site);
  bool mend(const Target& guard, const Comparison& broken, const Knob& turned);
  std::optional<Reading> read_edited(const Operands& operands, const Knob& turned);
  std::optional<Reading> read_turned(const Operands& operands, const Knob& knob, std::uint64_t to);

  bool substitute(const Operands& operands, std::size_t most);
  void follow_loop(Operands solved);
  std::vector<Knob> knobs_to_probe();
  void probe_knob(const Knob& knob, bool mends);
  void find_levers();
  void add_fields(Target& target);
  bool solve(Target& target);
  bool solve_along(const Operands& operands, const Lever& lever, Point& nearest);
  bool solve_by_flips(const Target& target);
  bool solve_with_each(Target& target);

  void explore_reals();
  std::uint64_t path_at(const Knob& knob, std::uint64_t position);
  void bisect(const Knob& knob, Point low, Point high);

  Bench& bench_;
  Corpus& corpus_;
  std::uint64_t last_run_;
  std::uint64_t last_effort_;
  Sample base_;
  Sample edited_;
  std::vector<Knob> knobs_;
  /// Comparisons whose operands have never been equal, and then some others.
  std::vector<Target> open_;
  std::vector<Operands> settled_;
  /// Those whose operands are equal in this case. Only some are worth mending.
  std::vector<Target> guards_;
  bool mends_ = false;
  std::vector<double> nearby_reals_;
};

}  // namespace assay::detail
