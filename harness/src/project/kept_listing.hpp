// An executable's answer, as it is kept in the build folder. A report is of the tests that last
// ran, so an IDE that only lists them, with other variables, keeps its answer beside that one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/harness/project.hpp"
#include "assay/supervisor/events.hpp"
#include "input_states.hpp"

namespace assay::detail {

struct KeptListing {
  std::string key = {};  ///< What it depends on, besides what it was seen to read.
  AnswerInputs inputs = {};
  /// A test's `file` is empty where it is that of the test before.
  std::vector<ListedTest> tests = {};
  bool stock_main = false;
  std::uint64_t hash = 0;  ///< Of the tests.
};
void fields(Archive& archive, KeptListing& kept);

/// The files that its tests were in when it last ran, in whatever build of it.
std::vector<std::string> files_last_listed(const Suite& suite);

class KeptListings {
 public:
  explicit KeptListings(Purpose purpose) : purpose_(purpose) {}

  /// To be taken before the executable is asked.
  static std::string key_of(const Suite& suite);
  /// Nothing when the executable must be asked.
  std::optional<KeptListing> find(const Suite& suite, const std::string& key);
  void keep(const Suite& suite, const KeptListing& kept);

 private:
  Purpose purpose_;
  InputStates states_;
};

}  // namespace assay::detail
