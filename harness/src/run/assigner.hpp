// How each test of a round is to be started: its seed, limit, wrapper and warm point. When, and on
// which job, is the round's business.
#pragma once

#include <map>
#include <set>

#include "round.hpp"

namespace assay::detail {

class Assigner {
 public:
  Assigner(RunContext& context, std::uint64_t seed);

  /// `index` is into the context's tests.
  Assignment assignment_for(std::size_t index);
  /// The test's suite, with what its own properties and these `variables` change about its start.
  const Suite& suite_for(std::size_t index, const std::vector<std::string>& variables);
  /// No more warm starts for `listed`, whose static initialisers leave `reason`. Says so once.
  void start_afresh(const ListedSuite& listed, const std::string& reason);
  /// Under -v, says so once.
  void note_slowness(const ListedSuite& listed, const std::string& reason);

 private:
  WarmPoint warm_point(const ListedSuite& listed, const TestCase& test);

  RunContext& context_;
  Assignment common_;
  std::set<std::pair<const ListedSuite*, std::string>> slow_;
  std::map<std::string, Suite> variants_;
};

}  // namespace assay::detail
