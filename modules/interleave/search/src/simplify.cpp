#include "simplify.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "sameness.hpp"
#include "shrinker.hpp"

namespace assay::detail::interleave {
namespace {

auto cost_of(const Run& run) {
  std::uint64_t visits = 0;
  for (const Switch& one : run.switches) visits += one.visit;
  return std::tuple(run.preemptions, run.switches.size(), visits);
}

class Simplifier final : public Judge {
 public:
  Simplifier(const Order& order, Run found, std::uint64_t tries, Runner runner,
             Clock::time_point deadline)
      : guide_(order),
        same_(*found.failure),
        tries_(std::clamp<std::uint64_t>(2 * tries, 20, 200)),
        runner_(runner),
        deadline_(deadline),
        best_{.run = std::move(found)} {
    guide_.switches.clear();
    guide_.settings.finds_races = false;
    if (const std::optional<Input>& input = best_.run.input)
      guide_.input = {
          .is_scripted = true, .example = input->example, .script = script_of(input->draws)};
  }

  Finding finish() && {
    for (int tries = 0; tries < 3 && !best_.recurs && !is_over_; ++tries)
      best_.recurs = take(follow(best_.run.switches));
    if (best_.recurs) {
      shorten(best_.run);
      if (best_.run.input && !best_.run.input->trace.empty()) shrink_input();
      look_for_shorter();
    }
    best_.order = script(best_.run.switches);
    return std::move(best_);
  }

 private:
  Order script(std::vector<Switch> switches) const {
    return {{.steps = guide_.settings.steps, .patience = guide_.settings.patience},
            std::move(switches),
            {},
            guide_.input};
  }

  std::optional<Run> if_failed(Run run) {
    is_over_ = is_over_ || run.is_interrupted;
    if (!run.failure || !run.obstacle.empty() || !same_.matches(*run.failure)) return std::nullopt;
    return run;
  }
  std::optional<Run> follow(std::vector<Switch> switches) {
    return if_failed(runner_(script(std::move(switches))));
  }
  /// The first is the seed that found the failure, whose delays may suit a like input too.
  std::optional<Run> try_chance(std::uint64_t number) {
    Order order = guide_;
    if (number > 0 || order.settings.seed == 0)
      order.settings.seed = seed_for(order.settings.seed, ++seeds_);
    return if_failed(runner_(order));
  }
  bool take(std::optional<Run> run) {
    if (run) best_.run = std::move(*run);
    return run.has_value();
  }

  bool improves(Run& run, std::vector<Switch> switches) {
    std::optional<Run> other = is_spent() ? std::nullopt : follow(std::move(switches));
    if (!other || cost_of(*other) >= cost_of(run)) return false;
    run = std::move(*other);
    return true;
  }

  bool drop_switches(Run& run) {
    bool has_improved = false;
    for (std::size_t count = run.switches.size(); count > 0;
         count = count > 4 ? count / 2 : count - 1) {
      for (std::size_t end = run.switches.size(); end >= count && !is_spent();) {
        std::vector<Switch> fewer = run.switches;
        const auto last = fewer.begin() + static_cast<std::ptrdiff_t>(end);
        fewer.erase(last - static_cast<std::ptrdiff_t>(count), last);
        const bool is_better = improves(run, std::move(fewer));
        has_improved = has_improved || is_better;
        end = std::min(end - (is_better || count > 4 ? count : 1), run.switches.size());
      }
    }
    return has_improved;
  }

  /// A switch goes straight to where the next one went, or is made at the first visit.
  bool change_switches(Run& run) {
    bool has_improved = false;
    for (std::size_t i = 0; i < run.switches.size(); ++i) {
      std::vector<Switch> changed = run.switches;
      if (i + 1 < changed.size()) {
        changed[i].to = changed[i + 1].to;
        changed.erase(changed.begin() + static_cast<std::ptrdiff_t>(i) + 1);
        has_improved = improves(run, std::move(changed)) || has_improved;
      }
      if (i >= run.switches.size() || run.switches[i].visit == 0) continue;
      changed = run.switches;
      changed[i].visit = 0;
      has_improved = improves(run, std::move(changed)) || has_improved;
    }
    return has_improved;
  }

  /// Those that one thread makes at one site often serve one end, and can only go together.
  bool drop_alike_switches(Run& run) {
    bool has_improved = false;
    std::set<std::pair<ThreadId, Site>> tried;
    for (const Switch& one : std::vector(run.switches)) {
      std::vector<Switch> fewer = run.switches;
      const auto is_alike = [&](const Switch& other) {
        return other.thread == one.thread && other.site == one.site;
      };
      if (std::erase_if(fewer, is_alike) > 1 && tried.emplace(one.thread, one.site).second)
        has_improved = improves(run, std::move(fewer)) || has_improved;
    }
    return has_improved;
  }

  void shorten(Run& run) {
    do {
      drop_switches(run);
    } while (drop_alike_switches(run) || change_switches(run));
  }

  /// A schedule from which no switch can go need not be the shortest, so the search goes on among
  /// those with fewer stops.
  void look_for_shorter() {
    for (std::uint64_t tries = 0; best_.run.preemptions > 0 && !is_spent(); ++tries) {
      if (tries >= (best_.run.preemptions == 1 ? 40 : 400)) break;
      guide_.settings.most_stops =
          static_cast<int>(std::min<std::size_t>(best_.run.preemptions - 1, 8));
      guide_.switches = tries % 4 != 0 ? best_.run.switches : std::vector<Switch>();
      std::optional<Run> other = try_chance(1);
      if (!other) continue;
      shorten(*other);
      if (cost_of(*other) < cost_of(best_.run) && follow(other->switches)) take(std::move(other));
    }
  }

  void shrink_input() {
    const CaseOrder found = *guide_.input;
    const Run before = best_.run;
    const Trace simplest = shrink(before.input->trace, *this);
    guide_.input = {
        .is_scripted = true, .example = found.example, .script = script_of(draws_in(simplest))};
    if (take(follow(best_.run.switches))) return shorten(best_.run);
    guide_.input = found;
    best_.run = before;
    best_.input_shrinks = 0;
  }

  // A simpler input may need another schedule, so it passes only once several have been tried.
  std::optional<Trace> attempt(const Trace& trace) override {
    guide_.input->script = trace;
    guide_.input->is_attempt = true;
    Run first = runner_(script(best_.run.switches));
    const bool has_choices = first.has_threads && first.input && !first.input->is_discarded;
    last_attempt_ = if_failed(std::move(first));
    for (std::uint64_t number = 0; !last_attempt_ && has_choices && number < tries_ && !is_spent();
         ++number)
      last_attempt_ = try_chance(number);
    return last_attempt_ && last_attempt_->input ? std::optional(last_attempt_->input->trace)
                                                 : std::nullopt;
  }
  void keep() override {
    ++best_.input_shrinks;
    take(std::move(last_attempt_));
  }
  bool is_spent() override { return is_over_ || Clock::now() > deadline_; }

  Order guide_;
  SameFailure same_;
  std::uint64_t tries_;
  Runner runner_;
  Clock::time_point deadline_;
  Finding best_;
  std::optional<Run> last_attempt_;
  std::uint64_t seeds_ = 0;
  bool is_over_ = false;
};

}  // namespace

Finding simplify(const Order& order, Run found, std::uint64_t tries, Runner runner,
                 Clock::time_point deadline) {
  return Simplifier(order, std::move(found), tries, runner, deadline).finish();
}

std::uint64_t seed_for(std::uint64_t seed, std::uint64_t number) {
  return stable_hash(fmt::format("{} {}", number, seed)) | 1U;
}

}  // namespace assay::detail::interleave
