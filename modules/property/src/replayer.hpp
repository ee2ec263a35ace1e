// Gives a case the draws of a script, each clamped to its bound, and logs what they were for.
// Where the script has spans it keeps in step with them: a span that wants fewer draws than the
// script has for it drops the rest, and one that wants more gets zeros. So an edit to one value
// leaves the values after it as they were.
#pragma once

#include <cstddef>
#include <vector>

#include "random_draws.hpp"
#include "trace.hpp"

namespace assay::detail {

class Replayer final : public Draws {
 public:
  /// What follows the end of the script.
  enum class Ending {
    afresh,  ///< Random draws, the same each time.
    zeros,   ///< Zeros; and a case that takes many more than its script is discarded.
  };

  /// Empties `tape` and `log`, and borrows all its arguments. `watcher` may be null.
  Replayer(const Trace& script, Ending ending, Tape& tape, ReplayLog& log, PropertyRunner* watcher);

  std::uint64_t number(const Range& range) override;
  std::uint64_t choice(DrawKind kind, std::uint64_t bound) override;
  std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) override;
  RealDraws real(const RealRange& range) override;
  Run run(DrawKind kind, std::uint64_t bound, std::size_t count) override;
  void open(SpanKind kind, Label label) override;
  void close() override;
  void show(std::string_view text) override;

 private:
  struct Open {
    SpanKind kind;
    int outer_floor;
    bool in_step;  ///< Whether the script has a span for it.
  };

  bool draws_afresh() const { return ending_ == Ending::afresh && next_ >= script_.size(); }
  bool at_end_of_span() const;
  void advance();
  std::uint64_t scripted(DrawKind kind, std::uint64_t bound);
  std::uint64_t logged(DrawKind kind, const Range& range, std::uint64_t draw);
  void log(const TraceToken& token);

  const Trace& script_;
  Ending ending_;
  Tape& tape_;
  ReplayLog& log_;
  RandomDraws random_;
  std::size_t next_ = 0;
  int script_depth_ = 0;
  int floor_ = 0;  ///< The script's depth inside the innermost span that is in step.
  std::vector<Open> open_;
};

}  // namespace assay::detail
