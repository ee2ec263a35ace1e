// What a turn starts from and leaves behind: the corpus, the regressions and the seed files.
#pragma once

#include "assay/fuzz/turn.hpp"
#include "corpus_file.hpp"
#include "plan.hpp"
#include "search_state.hpp"

namespace assay::detail {

class StoredInputs {
 public:
  /// Borrows its arguments.
  StoredInputs(const Property& property, const Plan& plan, const TurnOrder& order);

  /// Throws Error when the property's `.seeds` is no folder.
  void fill(Inbox& inbox);
  /// Returns lines for the user on what could not be used or kept.
  std::string save(SearchState& state);

 private:
  std::string seed_folder() const;

  const Property& property_;
  const Plan& plan_;
  const TurnOrder& order_;
  CorpusFile file_;
  /// Hashes of the cases that this run has studied. Another run's code may differ.
  std::string studied_file_;
  std::string notices_;
};

}  // namespace assay::detail
