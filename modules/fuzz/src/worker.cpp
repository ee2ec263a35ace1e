#include "worker.hpp"

#include <algorithm>

#include "assay/outcome/combine.hpp"
#include "assay/system/instruments.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "labels.hpp"
#include "sampler.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

/// What cases leak or cache is given back by starting another process.
constexpr std::uint64_t most_heap_growth = std::uint64_t{256} << 20U;

}  // namespace

CaseLimits quick_limits(CaseLimits full, double slowest_case_ms) {
  const auto usual = as_time_limit(std::chrono::duration<double, std::milli>(30 * slowest_case_ms));
  return {std::min(std::max(usual, scaled(100ms)), full.time),
          std::min(full.heap_bytes, std::uint64_t{32} << 20U)};
}

TurnAccount account_of(const SearchState& state) {
  const Corpus& corpus = state.corpus;
  const std::size_t before = state.is_loaded ? state.gains_when_loaded : corpus.gains();
  return {.cases = state.passed,
          .discarded = state.discarded,
          .edges = static_cast<std::int64_t>(corpus.edges()),
          .gains = static_cast<std::int64_t>(corpus.gains() - std::min(before, corpus.gains())),
          .inputs = static_cast<std::int64_t>(corpus.size()),
          .processor_ms = state.processor_ms,
          .slowest_case_ms = state.slowest_case_ms};
}

Worker::Worker(const Property& property, SearchState& state, KnownFailures& known,
               CaseLimits limits, FunctionRef<void()> tell)
    : property_(property), state_(state), known_(known), full_(limits), tell_(tell) {}

CaseEnd Worker::run_timed(Draws& draws) {
  set_case_deadline(Deadline{now_ + time_limit_, time_limit_});
  heap_watch.allocated = 0;
  heap_watch.next_look = heap_watch.limit;
  const std::int64_t blocks = heap_watch.blocks;
  const CaseEnd end = run_one_case(property_, draws, Property::no_example, state_.thrown, {});
  probe.mode = Probe::Mode::off;
  blocks_gained_ = heap_watch.blocks - blocks;
  const Clock::time_point started = std::exchange(now_, Clock::now());
  last_times_ = {last_times_[1], now_ - started};
  return end;
}

CaseEnd Worker::run_again() {
  const std::vector<std::uint64_t> draws = state_.tape.copy();
  Rerun rerun(draws, state_.tape);
  const CaseEnd end = run_timed(rerun);
  // A case that depends on more than its input may have drawn less this time.
  std::ranges::copy(draws, state_.tape.draws.begin());
  state_.tape.size = draws.size();
  return end;
}

// What the case has reported is known only once the step is over. Leaving the step for each failure
// would let a shallow bug cut every study short, so the case is run again by itself.
void Worker::examine_stop() {
  again_ = capture([&] { run_again(); });
  again_.failures = take_failures(again_);
  add_throw_site(again_.failures, state_.thrown);
  set_case_deadline({});
  const bool is_known = again_.failures.empty()
                            ? again_.status == Status::skipped && state_.passed > 0
                            : known_.has(again_.failures.front());
  now_ = Clock::now();
  has_stopped_ = !is_known;
  if (has_stopped_) throw Halt();
}

// Asking LeakSanitizer takes milliseconds. So it is asked only about a case that ends with more
// blocks than it began with, twice over, and ever less often while that proves harmless.
void Worker::examine_growth() {
  if (known_.has_leak()) return;
  if (run_again() == CaseEnd::stopped) return examine_stop();
  if (blocks_gained_ <= 0 || ++growths_ < next_leak_check_) return;
  next_leak_check_ = growths_ + 1 + growths_ / 2;
  set_case_deadline({});
  // Its report reaches the supervisor as any sanitizer's does.
  if (os::has_leaks()) throw Halt();
  now_ = Clock::now();
}

void Worker::tick() {
  set_case_deadline({});
  const std::clock_t earlier = std::exchange(processor_time_, std::clock());
  state_.processor_ms += 1000 * static_cast<double>(processor_time_ - earlier) / CLOCKS_PER_SEC;
  known_.refresh();
  const CaseLimits quick = quick_limits(full_, state_.slowest_case_ms);
  time_limit_ = quick.time;
  limit_heap(known_.has_out_of_memory() ? quick.heap_bytes : full_.heap_bytes);
  tell_();
  now_ = Clock::now();
  next_tick_ = std::min(now_ + 200ms, std::max(end_, now_ + 5ms));
}

CaseEnd Worker::run(Draws& draws) {
  const CaseEnd end = run_timed(draws);
  if (end == CaseEnd::stopped) {
    examine_stop();
  } else if (blocks_gained_ > 0 && end == CaseEnd::passed &&
             dynamic_cast<Sampler*>(&draws) == nullptr) {
    examine_growth();
  }
  if (now_ < next_tick_) return end;
  tick();
  // A turn in which no case has passed has shown nothing, so it gets a little longer.
  const bool has_begun = state_.inbox.empty() && state_.passed > 0;
  const bool is_over = now_ >= end_ + (has_begun ? 0ms : 500ms);
  if (is_over || heap_in_use() > heap_at_start_ + most_heap_growth) throw Halt();
  return end;
}

void Worker::note_kept() {
  // Either run may have had to wait for a processor.
  const double taken = milliseconds_in(std::min(last_times_[0], last_times_[1]));
  state_.slowest_case_ms = std::max(state_.slowest_case_ms, taken);
}

bool Worker::take_steps(Fuzzer& fuzzer) {
  bool has_halted = false;
  Outcome steps = capture([&] {
    try {
      for (int left = 8; left > 0; --left) fuzzer.step();
    } catch (const Halt&) {
      has_halted = true;
    }
  });
  if (!has_stopped_) return !has_halted;
  if (!again_.failures.empty() || again_.status == Status::skipped) return false;
  // The case has passed the second time, as one does when UBSan has made its one report of a place.
  again_.failures = take_failures(steps);
  again_.skip_reason = steps.skip_reason;
  if (again_.failures.empty()) return false;
  again_.failures = {again_.failures.back()};
  has_stopped_ = !known_.has(again_.failures.front());
  now_ = Clock::now();
  return !has_stopped_ && now_ < end_;
}

void Worker::search(std::uint64_t seed, std::chrono::milliseconds time) {
  const LabelCounter uncounted(nullptr);
  Fuzzer fuzzer(state_, *this, seed);
  end_ = Clock::now() + time;
  {
    // What is captured within a case leaves no event, and there may be millions of known failures.
    const Scope quiet(Scope::Kind::generated_case);
    tick();
    while (!state_.corpus.is_full() && take_steps(fuzzer)) {
    }
    tick();
  }
  limit_heap(0);
  if (has_stopped_) {
    again_.failures.empty() ? skip(again_.skip_reason) : fail(again_.failures.front());
  } else if (growths_ > 0 && !known_.has_leak() && !os::has_heard_lines()) {
    os::has_leaks();
  }
}

}  // namespace assay::detail
