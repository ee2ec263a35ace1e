#include "case_runner.hpp"

#include "codes.hpp"
#include "sampler.hpp"

namespace assay::detail {
namespace {

/// In blocks of code. The generator's own are not counted.
constexpr std::uint64_t cost_of_a_span = 25;

}  // namespace

Rerun::Rerun(std::span<const std::uint64_t> draws, Tape& tape) : draws_(draws), tape_(tape) {
  tape.size = 0;
}

std::uint64_t Rerun::next(std::uint64_t bound) {
  // The generator has changed since the draws were saved, and may wait for something but zero.
  if (tape_.size > draws_.size() + 256) discard(*this);
  if (tape_.full()) return 0;
  const std::uint64_t draw = tape_.size < draws_.size() ? std::min(draws_[tape_.size], bound) : 0;
  return tape_.draws[tape_.size++] = draw;
}

std::uint64_t Rerun::length(std::uint64_t /*least*/, std::uint64_t room, bool /*named*/) {
  return room == 0 ? 0 : next(room);
}

RealDraws Rerun::real(const RealRange& range) {
  const std::uint64_t magnitude = next(~std::uint64_t{0});
  return {magnitude, draws_sign(range) && next(1) != 0};
}

Draws::Run Rerun::run(DrawKind /*kind*/, std::uint64_t bound, std::size_t count) {
  const std::size_t first = tape_.size;
  for (; count > 0; --count) next(bound);
  return {tape_.draws.data() + first, tape_.size - first};
}

CaseRunner::CaseRunner(SearchState& state, Subject& subject, std::uint64_t seed)
    : state_(state), subject_(subject), rng_(seed), player_(state.tape, nullptr) {
  probe.closeness = state.corpus.closeness();
}

CaseRunner::~CaseRunner() { probe.mode = Probe::Mode::off; }

void CaseRunner::mark_body(bool begins) {
  has_reached_body_ = true;
  probe.mode = begins ? mode_ : Probe::Mode::off;
}

template <class Base>
CaseEnd CaseRunner::run_watched(Watched<Base>& watched, Draws& draws, Probe::Mode mode) {
  watched.runner = this;
  draws.watches_body = true;
  ++probe.stamp;
  probe.previous_block = probe.touched_size = probe.nearer_size = 0;
  if (mode == Probe::Mode::tracing) probe.trace_size = probe.text_size = 0;
  mode_ = mode;
  has_reached_body_ = false;
  scores_.take();
  probe.mode = state_.watches_generators ? mode : Probe::Mode::off;
  const CaseEnd end = subject_.run(draws);
  probe.mode = Probe::Mode::off;
  if (!has_reached_body_ && end == CaseEnd::discarded) state_.watches_generators = true;
  return end;
}

bool CaseRunner::describe_last(Sample& sample) {
  const Tape& tape = state_.tape;
  last_draws_.assign(tape.draws.data(), tape.draws.data() + tape.size);
  Watched<Rerun> rerun(last_draws_, state_.tape);
  Sampler sampler(rerun, sample);
  return run_watched(rerun, sampler, Probe::Mode::watching) != CaseEnd::stopped;
}

void CaseRunner::offer(CaseEnd end) {
  ++runs_;
  kept_ = 0;
  Corpus& corpus = state_.corpus;
  corpus.assess(state_.tape.size, end == CaseEnd::passed ? scores_.take() : scores_.take().first(0),
                claims_);
  state_.spent[state_.activity] += claims_.cost;
  if (end == CaseEnd::stopped) return;
  ++(end == CaseEnd::passed ? state_.passed : state_.discarded);
  if (!claims_.any() || !describe_last(described_)) return;
  // What only a first call does, such as filling a static, is no achievement of this case.
  Corpus::confirm(claims_);
  if (!claims_.any()) return;
  subject_.note_kept();
  kept_ = corpus.add(described_.view(), last_draws_, claims_);
}

void CaseRunner::run(SampleView sample, std::uint64_t size) {
  player_.start(sample, rng_.word(), size);
  offer(run_watched(player_, player_, Probe::Mode::watching));
  state_.spent[state_.activity] += cost_of_a_span * player_.spans();
}

bool CaseRunner::run_smaller(SampleView sample, std::span<const std::uint32_t> sites) {
  std::uint64_t* const closeness = state_.corpus.closeness();
  std::array<std::uint64_t, 8> before = {};
  sites = sites.first(std::min(sites.size(), before.size()));
  // The hooks tell only of operands that come nearer than ever.
  for (std::size_t at = 0; at < sites.size(); ++at) before[at] = closeness[sites[at]]--;
  run(sample);
  bool is_as_near = true;
  for (std::size_t at = 0; at < sites.size(); ++at) {
    is_as_near = is_as_near && closeness[sites[at]] >= before[at];
    closeness[sites[at]] = std::max(closeness[sites[at]], before[at]);
  }
  return is_as_near;
}

void CaseRunner::run_draws(std::span<const std::uint64_t> draws) {
  Watched<Rerun> rerun(draws, state_.tape);
  offer(run_watched(rerun, rerun, Probe::Mode::watching));
}

std::span<const Comparison> CaseRunner::trace(SampleView sample, std::uint32_t site) {
  // What the sample lacks is the same each time, so that two traces differ only by the sample.
  player_.start(sample, 3, 12);
  probe.traced_site = site;
  const CaseEnd end = run_watched(player_, player_, Probe::Mode::tracing);
  state_.spent[state_.activity] +=
      4 * std::uint64_t{probe.trace_size} + cost_of_a_span * player_.spans();
  offer(end);
  return {probe.trace, std::min(probe.trace_size, Probe::most_traced)};
}

}  // namespace assay::detail
