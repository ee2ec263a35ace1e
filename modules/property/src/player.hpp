// Gives a case the values of a Sample that may have been changed in any way. Each is brought into
// the range that the generator asks for, and what the sample lacks is drawn afresh, so the input is
// always one that its generator can make. Like a Replayer it keeps in step with the spans.
#pragma once

#include <array>
#include <vector>

#include "random_draws.hpp"
#include "sample.hpp"

namespace assay::detail {

class Player : public Draws {
 public:
  /// Borrows `tape`. `watcher` may be null.
  Player(Tape& tape, PropertyRunner* watcher);

  /// Starts a case, and borrows `sample` for it. With no nodes, all is drawn afresh.
  void start(SampleView sample, std::uint64_t seed, std::uint64_t size);

  /// How many spans the case has opened.
  std::uint64_t spans() const { return spans_; }

  std::uint64_t number(const Range& range) override;
  std::uint64_t choice(DrawKind kind, std::uint64_t bound) override;
  std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) override;
  RealDraws real(const RealRange& range) override;
  Run run(DrawKind kind, std::uint64_t bound, std::size_t count) override;
  void open(SpanKind kind, Label label) override;
  void close() override;
  void show(std::string_view /*text*/) override {}

 private:
  /// What the sample has for an open span.
  enum class Frame : std::uint8_t { nodes, row, cell, nothing, nothing_for_item };

  /// The value for the next draw, or null.
  const Cell* take(DrawKind kind, std::uint64_t bound);
  Frame enter(SpanKind kind);
  std::uint64_t pick_of(Cell letter);

  Tape& tape_;
  PropertyRunner* watcher_;
  RandomDraws random_;
  SampleView sample_;
  std::size_t next_ = 0;
  std::uint64_t spans_ = 0;
  std::vector<Frame> frames_;
  const Node* list_ = nullptr;  ///< The one that was entered last.
  std::span<const Cell> row_;   ///< What is left of it, if it is a row.
  bool has_cell_ = false;       ///< Whether the open item of a row has yet to take its value.

  std::string known_alphabet_;
  std::vector<Cell> letters_;
};

}  // namespace assay::detail
