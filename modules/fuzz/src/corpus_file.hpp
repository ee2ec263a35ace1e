// The file in which a property's corpus lasts from turn to turn and from run to run: a heading, and
// a line of draws for each case. It only saves work, but it may be in a folder of the user's, so
// what cannot be read is set aside and never lost.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace assay::detail {

using CorpusCase = std::vector<std::uint64_t>;

class CorpusFile {
 public:
  explicit CorpusFile(std::string path) : path_(std::move(path)) {}

  /// The shortest first.
  std::vector<CorpusCase> load();
  /// Replaces those that were loaded with `cases`, and keeps any that another job has added since.
  void save(std::vector<CorpusCase> cases);

  /// Lines on what went wrong. No such problem stops a search.
  const std::string& notices() const { return notices_; }

 private:
  /// `is_whole` tells whether all of `text` was understood.
  static std::vector<CorpusCase> parse(std::string_view text, bool& is_whole);

  std::string path_;
  std::set<CorpusCase> loaded_;
  std::string notices_;
};

/// The contents of the files at any depth of `folder`, the smallest first. Adds a line to `notices`
/// for each that is left out.
std::vector<std::string> read_seed_files(const std::string& folder, std::string& notices);

}  // namespace assay::detail
