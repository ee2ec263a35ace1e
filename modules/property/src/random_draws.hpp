// Makes the draws of a new case from a seed and a size. A Distribution picks each value; this
// bounds the whole: lists shorten as they nest, recursion has a budget, and a case that draws too
// much gets zeros. It also gives the first cases their edges, and now and then repeats an earlier
// value.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "assay/property/draws.hpp"
#include "assay/property/runner.hpp"
#include "distribution.hpp"
#include "tape.hpp"

namespace assay::detail {

class RandomDraws final : public Draws {
 public:
  /// `watcher` may be null.
  RandomDraws(Tape& tape, PropertyRunner* watcher) : tape_(tape), watcher_(watcher) {}
  RandomDraws(const RandomDraws&) = delete;
  RandomDraws& operator=(const RandomDraws&) = delete;

  /// Empties the tape, and starts a case.
  void start(std::uint64_t seed, std::uint64_t size);
  /// Puts a draw that was made elsewhere on the tape, and returns it; 0 when the tape is full.
  std::uint64_t record(std::uint64_t draw);

  std::uint64_t number(const Range& range) override;
  std::uint64_t sorted_key(const Range& range) override;
  std::uint64_t choice(DrawKind kind, std::uint64_t bound) override;
  std::uint64_t weighted(const double* weights, std::size_t count) override;
  std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) override;
  RealDraws real(const RealRange& range) override;
  double real_value(const RealRange& range) override;
  std::size_t numbers(const Range& range, std::uint64_t* values, std::size_t most) override;
  std::size_t reals(const RealRange& range, double* values, std::size_t most) override;
  Run run(DrawKind kind, std::uint64_t bound, std::size_t count) override;
  std::string text(std::size_t least, std::size_t most) override;
  void open(SpanKind kind, Label label) override;
  void close() override;
  void show(std::string_view /*text*/) override {}

 private:
  enum class Edge { low, high, zero, none };

  struct Span {
    Label label;  ///< With its kind mixed in.
    std::uint32_t begin;
    std::uint32_t level;   ///< How many open spans have this label, itself included.
    std::uint32_t copies;  ///< The product of the lengths of the lists around what it holds.
    std::uint32_t length;  ///< If it is a list.
    RisingKeys keys;
  };

  struct ClosedSpan {
    Label label;
    std::uint32_t begin;
    std::uint32_t end;
  };

  /// The budget of the outermost recursive value that is being drawn.
  struct Recursion {
    const Span* root = nullptr;  ///< Its own span; null when there is none.
    std::uint64_t spans = 0;
    std::uint64_t levels = 0;
    bool bushy = false;
    bool runaway = false;
  };

  /// Where the draws that are being repeated lie on the tape.
  struct Repetition {
    const Span* root = nullptr;  ///< As in Recursion.
    std::size_t next = 0;
    std::size_t end = 0;
    std::size_t changed = 0;  ///< The one that is drawn afresh, if any is.
  };

  bool is_plain() const { return tape_.size < plain_until_; }
  /// Whether `count` draws can be made in one go.
  bool is_plain_for(std::size_t count) const {
    return plain_until_ > 0 && tape_.size + count <= Tape::capacity;
  }
  std::uint64_t keep(std::uint64_t draw) { return tape_.draws[tape_.size++] = draw; }
  /// Records one draw: by `at_edge` in an edge case, and by `fresh` unless something overrules it.
  template <class Fresh, class AtEdge>
  std::uint64_t draw(std::uint64_t bound, const Fresh& fresh, const AtEdge& at_edge);
  /// Checks the limits. Returns whether zeros or a repetition decide the next draw, which is then
  /// `decided`.
  bool is_overruled(std::uint64_t bound, std::uint64_t& decided);
  std::uint64_t fresh_choice(DrawKind kind, std::uint64_t bound);
  std::uint64_t fresh_number(const Range& range);
  std::uint64_t number_among_many(const Range& range);
  std::uint64_t any_number(const Range& range);
  void watch_stack();
  void add_room_for_spans();
  void open_span(SpanKind kind, Label label);
  void close_span();
  std::uint64_t list_length(std::uint64_t least, std::uint64_t room, bool named);
  /// Returns the level of a span that has the label of `earlier`, inside it.
  std::uint32_t recurse(const Span& earlier);
  void start_repetition(Label label);
  /// Makes fresh `draws` the earlier ones.
  void repeat_run(std::uint64_t bound, std::span<std::uint64_t> draws);
  bool in_recursive_span() const { return open_->level > 1; }
  bool must_end_recursion() const {
    return recursion_.spans > 8 * distribution_.size() || open_->level > recursion_.levels;
  }
  std::uint64_t fresh_length(std::uint64_t least, std::uint64_t room, bool named);

  Tape& tape_;
  PropertyRunner* watcher_;
  Distribution distribution_;
  Edge edge_ = Edge::none;
  std::uint64_t discards_in_a_row_ = 0;
  /// Up to this many draws, the distribution alone decides.
  std::size_t plain_until_ = 0;
  bool overdrawn_ = false;
  std::uintptr_t deepest_stack_ = 0;
  int stack_records_ = 0;

  /// The open spans are those after the first, which stands for the case, up to `open_`.
  std::vector<Span> spans_ = std::vector<Span>(32, {.level = 1, .copies = 1});
  Span* open_ = spans_.data();
  std::array<ClosedSpan, 8> closed_ = {};
  std::size_t closed_count_ = 0;
  Recursion recursion_;
  Repetition repetition_;

  /// Integers of one range that were made before they were asked for.
  struct Ahead {
    Range range = {};
    std::size_t next = 0;
    std::size_t size = 0;
    std::array<std::uint64_t, 32> draws = {};
  } ahead_;
};

template <class Fresh, class AtEdge>
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t RandomDraws::draw(std::uint64_t bound, const Fresh& fresh,
                                                           const AtEdge& at_edge) {
  if (is_plain()) [[likely]]
    return keep(fresh());
  std::uint64_t decided = 0;
  if (is_overruled(bound, decided)) return record(decided);
  return record(edge_ == Edge::none ? fresh() : at_edge());
}

}  // namespace assay::detail
