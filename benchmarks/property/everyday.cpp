// How often each library finds an everyday bug in 1,000 cases, and shrinks it to the minimum.
// usage: property_everyday [SEEDS]
#include "everyday.hpp"

#include <cstdio>

#include "assay/base/text.hpp"

namespace {

using everyday::Problem;
using everyday::Verdict;
namespace detail = assay::detail;

constexpr int cases = 1000;

struct Run {
  std::int64_t calls;
  Verdict last_failure;

  /// Returns whether the call failed.
  bool note(Verdict verdict) {
    if (verdict != Verdict::passes) last_failure = verdict;
    return contest::count_call(calls, verdict != Verdict::passes);
  }
};

struct Score {
  long found;
  long minimal;
  long calls;

  void add(const Run& run) {
    if (run.calls == 0) return;
    ++found;
    minimal += run.last_failure == Verdict::is_minimal ? 1 : 0;
    calls += static_cast<long>(run.calls - 1);
  }
  void print() const {
    std::printf(" %8ld %8ld %6ld", found, minimal, calls / std::max(found, 1L));
  }
};

struct Scores {
  Score own;
  Score peer;
};

Run with_assay(const Problem& problem) {
  const contest::Shared<Run> run;
  const auto body = [&](assay::Choices& c) {
    if ((*run).note(problem.with_assay(c))) detail::fail({.message = "falsified"});
  };
  const auto test = [&] {
    detail::Signature<void(assay::Choices&)>::check<false>(body, {.cases = cases}, {}, {});
  };
  detail::isolate(test, {.name = problem.name});
  return *run;
}

Run with_rapidcheck(const Problem& problem, std::uint64_t seed) {
  Run run = {};
  const auto body = [&] { return !run.note(problem.with_rapidcheck()); };
  contest::run_rapidcheck(rc::detail::toProperty(body), seed, cases, true);
  return run;
}

void print_row(const char* name, const Scores& scores) {
  std::printf("%-48s", name);
  scores.own.print();
  scores.peer.print();
  std::puts("");
  std::fflush(stdout);
}

void compete(const char* title, const std::vector<Problem>& set, std::uint64_t seeds) {
  std::printf("\n%-44s Assay: found  minimal  calls RC: found  minimal  calls\n", title);
  std::fflush(stdout);
  const contest::Shared<Scores> all;
  for (const Problem& problem : set) {
    const contest::Shared<Scores> one;
    contest::for_each_seed(seeds, [&](std::uint64_t seed) {
      const Run own = with_assay(problem);
      const Run peer = with_rapidcheck(problem, seed);
      for (Scores* scores : {&*one, &*all}) {
        scores->own.add(own);
        scores->peer.add(peer);
      }
    });
    print_row(problem.name, *one);
  }
  print_row(("all, of " + std::to_string(seeds * set.size())).c_str(), *all);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::uint64_t seeds = argc > 1 ? detail::parse_unsigned(argv[1]).value() : 20;
  compete("problems that decided which passes stay", everyday::pruning_set(), seeds);
  compete("problems that nothing was tuned on", everyday::unseen_set(), seeds);
}
