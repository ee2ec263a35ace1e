#include "assay/fakes/in_memory.hpp"

#include <limits>
#include <map>
#include <mutex>

#include "assay/base/own_work.hpp"
#include "assay/trial/scope.hpp"

namespace assay {
namespace {

/// The times that clocks had before a scope first changed them.
struct BorrowedClocks {
  std::mutex mutex;
  std::map<FakeClock*, FakeClock::time_point> times;

  ~BorrowedClocks() {
    for (const auto& [clock, time] : times) clock->set(time);
  }
};

}  // namespace

void detail::throw_clock_overflow() {
  throw Error(
      "the fake clock would overflow: it holds about 292 years either side of its epoch. It was "
      "not changed.");
}

FakeClock& detail::until_scope_ends(FakeClock& clock) {
  if (Scope* scope = Scope::current()) {
    const OwnWork exempt;
    auto& borrowed = scope->state<BorrowedClocks>();
    const std::lock_guard lock(borrowed.mutex);
    borrowed.times.try_emplace(&clock, clock.now());
  }
  return clock;
}

void FakeClock::add(duration span) {
  std::int64_t before = since_epoch_.load();
  std::int64_t after = 0;
  do {
    using Limits = std::numeric_limits<decltype(after)>;
    if (span.count() > 0 ? before > Limits::max() - span.count()
                         : before < Limits::min() - span.count())
      detail::throw_clock_overflow();
    after = before + span.count();
  } while (!since_epoch_.compare_exchange_weak(before, after));
}

void FakeClock::raise_to(duration since_epoch) {
  std::int64_t before = since_epoch_.load();
  while (before < since_epoch.count()) {
    if (since_epoch_.compare_exchange_weak(before, since_epoch.count())) return;
  }
}

}  // namespace assay
