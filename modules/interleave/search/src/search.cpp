#include "search.hpp"

#include <algorithm>

#include "sameness.hpp"

namespace assay::detail::interleave {
namespace {

/// A property's first cases are small, and may need no thread.
constexpr std::uint64_t cases_without_threads = 100;

class Search {
 public:
  Search(const Goal& goal, Runner runner) : goal_(goal), runner_(runner) {}

  Verdict run() {
    if (goal_.first) {
      if (std::optional<Verdict> verdict = replay(*goal_.first)) return std::move(*verdict);
    }
    Clock::time_point deadline = Clock::now() + goal_.time;
    Run last;
    for (std::uint64_t number = 0; count_ < goal_.schedules && number < 11 * goal_.schedules &&
                                   (count_ == 0 || Clock::now() < deadline);
         ++number) {
      const Order order = order_for(number);
      Run run = runner_(order);
      if (const auto kind = end_in(run)) return {*kind, {.run = std::move(run)}, count_};
      has_threads_ = has_threads_ || run.has_threads;
      if (run.failure) {
        const Clock::time_point start = Clock::now();
        if (std::optional<Verdict> verdict = investigate(order, std::move(run)))
          return std::move(*verdict);
        deadline += Clock::now() - start;
        continue;
      }
      learn(run);
      if (!run.input || !run.input->is_discarded) ++count_;
      last = std::move(run);
      if (!has_threads_ && count_ >= (goal_.is_property ? cases_without_threads : 1)) break;
    }
    using Kind = Verdict::Kind;
    const Kind kind = count_ == 0 ? Kind::gave_up : has_threads_ ? Kind::passed : Kind::threadless;
    return {kind, {.run = std::move(last)}, count_};
  }

 private:
  static std::optional<Verdict::Kind> end_in(const Run& run) {
    if (run.is_interrupted || !run.result.rows.empty()) return Verdict::Kind::as_it_ran;
    if (!run.obstacle.empty()) return Verdict::Kind::uncontrolled;
    if (run.result.outcome.status == Status::skipped) return Verdict::Kind::as_it_ran;
    return std::nullopt;
  }

  /// Once the code is mended its schedule means nothing, so a pass leads on to the search.
  std::optional<Verdict> replay(Order order) {
    if (!goal_.is_property) order.input.reset();
    if (goal_.is_property && !order.input) return std::nullopt;
    Run run = runner_(order);
    if (!run.failure || end_in(run)) return std::nullopt;
    count_ = 1;
    std::optional<Verdict> verdict = confirm({order, std::move(run), true});
    count_ = 0;
    return verdict;
  }

  Order order_for(std::uint64_t number) {
    Order order{known_, {}, racy_sites_};
    order.settings.seed = number == 0 ? 0 : seed_for(goal_.seed, number);
    // Looking for races is slower, and seldom finds one that it has not yet.
    order.settings.finds_races = number < learns_until_ || number % 4 == 0;
    number_ = number;
    if (goal_.is_property) order.input = {.seed = seed_for(~goal_.seed, number), .number = number};
    return order;
  }

  void learn(const Run& run) {
    constexpr std::size_t most_sites = 4096;
    for (const Site site : run.racy_sites) {
      if (racy_sites_.size() < most_sites) racy_sites_.push_back(site);
      learns_until_ = number_ + 8;
    }
    // One run that spun for long must not thin out the switches of all that follow.
    const auto follow = [](std::uint64_t& known, std::uint64_t seen) {
      known = known == 0 ? seen : (3 * known + std::min(seen, 4 * known) + 2) / 4;
    };
    if (run.totals.points > 0) {
      follow(known_.points, run.totals.points);
      follow(known_.sites, run.totals.sites);
    }
    // A property's next case may be far longer.
    const std::uint64_t steps = run.totals.steps * (goal_.is_property ? 10 : 1);
    known_.steps = std::max(known_.steps, steps);
  }

  std::optional<Verdict> investigate(const Order& order, Run run) {
    ++count_;
    std::optional<Verdict> verdict =
        confirm(simplify(order, std::move(run), count_, runner_, Clock::now() + goal_.time));
    if (!verdict) {
      --count_;
      ++known_.patience;
    } else if (verdict->kind == Verdict::Kind::failed && is_due_to_control(verdict->finding)) {
      verdict->kind = Verdict::Kind::uncontrolled;
      verdict->finding.run.obstacle =
          "it fails under every schedule and passes without one, as a test of real time does";
    }
    return verdict;
  }

  /// Virtual time and the single processor can be seen, as by a file's date or a child process. A
  /// failure that no schedule avoids, and that a free run does not have, is of that kind.
  bool is_due_to_control(const Finding& finding) {
    const Run& failed = finding.run;
    if (!finding.recurs || !failed.switches.empty() || !failed.stuck.empty()) return false;
    Order order{known_, {}, racy_sites_, finding.order.input};
    constexpr std::uint64_t schedules_to_try = 20;
    for (std::uint64_t number = 1; failed.has_threads && number <= schedules_to_try; ++number) {
      order.settings.seed = seed_for(goal_.seed, number);
      if (!runner_(order).failure) return false;
    }
    order.settings.is_free = true;
    return runner_(order).result.outcome.status == Status::passed;
  }

  /// Nothing if the failure came from the scheduler's haste.
  std::optional<Verdict> confirm(Finding finding) {
    if (finding.run.has_guessed && finding.order.settings.patience < most_patience) {
      Order patient = finding.order;
      patient.settings.patience = most_patience;
      Run again = runner_(patient);
      if (const auto kind = end_in(again)) return Verdict{*kind, {.run = std::move(again)}, count_};
      if (!again.failure || !SameFailure(*finding.run.failure).matches(*again.failure)) {
        learn(again);
        return std::nullopt;
      }
    }
    if (finding.recurs) narrate(finding);
    return Verdict{Verdict::Kind::failed, std::move(finding), count_};
  }

  /// The story has the races of this schedule alone, so that it reads the same at each replay.
  void narrate(Finding& finding) {
    Order order = finding.order;
    order.settings.finds_races = true;
    order.racy_sites = runner_(order).racy_sites;
    order.settings.finds_races = false;
    order.settings.narrates = true;
    Run told = runner_(order);
    if (told.failure && told.obstacle.empty() &&
        SameFailure(*finding.run.failure).matches(*told.failure))
      finding.run = std::move(told);
  }

  const Goal& goal_;
  Runner runner_;
  Settings known_;
  std::vector<Site> racy_sites_;
  std::uint64_t number_ = 0;
  std::uint64_t learns_until_ = 8;
  std::uint64_t count_ = 0;
  bool has_threads_ = false;
};

}  // namespace

Verdict search(const Goal& goal, Runner runner) { return Search(goal, runner).run(); }

}  // namespace assay::detail::interleave
