// Choosing tests by a bare word: part of a name, a file, a folder, or a line of a file.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// A word, read as FILE, FOLDER/ or FILE:LINE. What a compiler puts after the line is passed over.
class PlaceWord {
 public:
  explicit PlaceWord(const std::string& word);

  /// Whether it is the path of `file`, from the current folder, or the end of that path.
  bool is_file(const std::string& file) const;
  /// That, or a folder above it.
  bool holds(const std::string& file) const;
  std::optional<int> line() const { return line_; }

 private:
  std::string path_;
  std::string real_path_;  ///< Empty when the current folder has no such path.
  std::optional<int> line_;
};

/// The tests that any of the words selects. Throws Error for a word that selects none.
std::set<const TestCase*> tests_for_words(const Project& project,
                                          const std::vector<std::string>& words);

}  // namespace assay::detail
