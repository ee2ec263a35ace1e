// How many runs of 100 cases refute each false claim. usage: property_claims [SEEDS]
#include "claims.hpp"

#include "assay/base/text.hpp"

namespace {

struct Refuted {
  int own;
  int peer;
};

void compete(const char* title, const std::vector<claims::Claim>& set, std::uint64_t seeds) {
  const contest::Shared<std::array<Refuted, 100>> refuted;
  contest::for_each_seed(seeds, [&](std::uint64_t seed) {
    for (std::size_t at = 0; at < set.size(); ++at) {
      (*refuted)[at].own += set[at].refuted_by_assay() ? 1 : 0;
      (*refuted)[at].peer += set[at].refuted_by_rapidcheck(seed) ? 1 : 0;
    }
  });
  std::printf("\n%-56s %6s %11s\n", title, "Assay", "RapidCheck");
  Refuted all = {};
  for (std::size_t at = 0; at < set.size(); ++at) {
    const Refuted& one = (*refuted)[at];
    std::printf("%-56s %6d %11d\n", set[at].name, one.own, one.peer);
    all = {all.own + one.own, all.peer + one.peer};
  }
  const double percent = 100 / static_cast<double>(seeds * set.size());
  std::printf("%-56s %5.0f%% %10.0f%%\n", "all", all.own * percent, all.peer * percent);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const std::uint64_t seeds = argc > 1 ? assay::detail::parse_unsigned(argv[1]).value() : 100;
  compete("claims that generation was tuned on", claims::tuning_set(), seeds);
  compete("more that it was tuned on", claims::second_tuning_set(), seeds);
  compete("claims that decided which of its parts stay", claims::pruning_set(), seeds);
  compete("more that decided it", claims::second_pruning_set(), seeds);
  compete("claims that it was not tuned on", claims::unseen_set(), seeds);
}
