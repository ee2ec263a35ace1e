// Works on the comparisons of one case, to make each come out the other way. It first puts the
// other operand wherever one occurs in the input. For those that have never been equal it then
// finds which variables move them, and solves for those. An edit that breaks an earlier equality,
// such as a checksum, is mended with another variable. Every case that it tries is offered to the
// corpus.
#pragma once

#include <optional>
#include <vector>

#include "case_runner.hpp"
#include "solving.hpp"

namespace assay::detail {

class Study {
 public:
  /// It stops after about `budget` cases, or fewer if they are slow.
  Study(CaseRunner& runner, SampleView sample, std::uint64_t budget);

  /// Makes the sample, which is that of `entry`, shorter while it keeps the edges of that.
  void trim(EntryId entry);
  void run();
  /// Only adds to the dictionary, as `run` does too.
  void learn_words() { learn_words(runner_.trace(base_.view())); }

 private:
  /// A variable that moves a comparison, and a second point on it.
  struct Influence {
    Variable variable;
    Point probed;

    /// For each step of the variable, if `probed` is one away.
    std::optional<std::uint64_t> slope(const Reading& from) const;
  };
  struct Target {
    Operands operands;
    std::vector<Influence> influences = {};
  };

  bool is_spent() const { return runner_.runs() >= last_run_ || effort() >= last_effort_; }
  std::uint64_t effort() const { return runner_.state().spent[runner_.state().activity]; }
  /// Adds some random characters to its first text. False if it has none with room.
  bool lengthen_edited();
  void append_tokens();
  void choose_targets(std::span<const Comparison> trace);
  void learn_words(std::span<const Comparison> trace);

  /// Runs `edited_`, in which `changed` was changed, and mends the guards that it has broken.
  std::span<const Comparison> trace_mended(const Variable& changed, std::uint32_t site);
  bool mend(const Target& guard, const Comparison& broken, const Variable& changed);
  std::optional<Reading> read_edited(const Operands& operands, const Variable& changed);
  std::optional<Reading> read_with(const Operands& operands, const Variable& variable,
                                   std::uint64_t to);

  bool substitute(const Operands& operands, std::size_t most);
  void follow_loop(Operands solved);
  std::vector<Variable> variables_to_probe();
  void probe_variable(const Variable& variable, bool mends);
  void find_influences();
  void add_fields(Target& target);
  bool solve(Target& target);
  bool solve_along(const Operands& operands, const Influence& influence, Point& nearest);
  bool solve_by_flips(const Target& target);
  bool solve_with_each(Target& target);

  void explore_reals();
  std::uint64_t path_at(const Variable& variable, std::uint64_t position);
  void bisect(const Variable& variable, Point low, Point high);

  CaseRunner& runner_;
  Corpus& corpus_;
  std::uint64_t last_run_;
  std::uint64_t last_effort_;
  Sample base_;
  Sample edited_;
  std::vector<Variable> variables_;
  /// Comparisons whose operands have never been equal, and then some others.
  std::vector<Target> open_;
  std::vector<Operands> settled_;
  /// Those whose operands are equal in this case. Only some are worth mending.
  std::vector<Target> guards_;
  bool mends_ = false;
  std::vector<double> nearby_reals_;
};

}  // namespace assay::detail
