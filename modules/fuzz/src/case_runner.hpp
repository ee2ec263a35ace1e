// Runs one case at a time with the probe on, and offers each that does not fail to the corpus.
// Every way of searching goes through this, so whatever any of them stumbles on is kept.
#pragma once

#include <optional>

#include "assay/base/function_ref.hpp"
#include "one_case.hpp"
#include "player.hpp"
#include "search_state.hpp"

namespace assay::detail {

/// Runs the cases of a search. It ends the search by an exception.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Returns `stopped` only for a failure that is known already.
  virtual CaseEnd run(Draws& draws) = 0;
  /// Told that the last two cases were the same one, and that it is kept.
  virtual void note_kept() {}
};

/// Gives a case saved draws, each clamped to its bound, and then zeros.
class Rerun : public Draws {
 public:
  Rerun(std::span<const std::uint64_t> draws, Tape& tape);

  std::uint64_t number(const Range& range) override { return next(range.bound); }
  std::uint64_t choice(DrawKind /*kind*/, std::uint64_t bound) override { return next(bound); }
  std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) override;
  RealDraws real(const RealRange& range) override;
  Run run(DrawKind kind, std::uint64_t bound, std::size_t count) override;
  void open(SpanKind /*kind*/, Label /*label*/) override {}
  void close() override {}
  void show(std::string_view /*text*/) override {}

 private:
  std::uint64_t next(std::uint64_t bound);

  std::span<const std::uint64_t> draws_;
  Tape& tape_;
};

class CaseRunner {
 public:
  /// Borrows both.
  CaseRunner(SearchState& state, Subject& subject, std::uint64_t seed);
  ~CaseRunner();
  CaseRunner(const CaseRunner&) = delete;
  CaseRunner& operator=(const CaseRunner&) = delete;

  /// With no nodes, it is a new case of this `size`.
  void run(SampleView sample, std::uint64_t size = 12);
  /// For one that is smaller than the case that has come nearest at `sites`. It takes over each
  /// where it comes as near. Returns whether it has at all of them.
  bool run_smaller(SampleView sample, std::span<const std::uint32_t> sites);
  void run_draws(std::span<const std::uint64_t> draws);
  /// As `run`, and gives the comparisons at `site`, or at all. They last until the next case.
  std::span<const Comparison> trace(SampleView sample, std::uint32_t site = Probe::every_site);
  /// Runs the last case again, to learn what its generator made of it. False if it has failed.
  bool describe_last(Sample& sample);

  // Of the last case.
  EntryId kept() const { return kept_; }
  std::uint64_t path() const { return claims_.path; }
  bool has_taken(std::uint32_t edge) const { return probe.edges[edge].stamp == probe.stamp; }

  std::uint64_t runs() const { return runs_; }
  SearchState& state() { return state_; }
  Rng& rng() { return rng_; }

 private:
  /// Turns the probe on for the body.
  template <class Base>
  struct Watched final : Base {
    using Base::Base;
    void mark_body(bool begins) override { runner->mark_body(begins); }
    CaseRunner* runner = nullptr;
  };

  template <class Base>
  CaseEnd run_watched(Watched<Base>& watched, Draws& draws, Probe::Mode mode);
  void mark_body(bool begins);
  void offer(CaseEnd end);

  SearchState& state_;
  Subject& subject_;
  Rng rng_;
  Scoreboard scores_;
  Watched<Player> player_;
  Probe::Mode mode_ = Probe::Mode::off;
  bool has_reached_body_ = false;
  Claims claims_;
  EntryId kept_ = 0;
  std::uint64_t runs_ = 0;
  Sample described_;
  std::vector<std::uint64_t> last_draws_;
};

}  // namespace assay::detail
