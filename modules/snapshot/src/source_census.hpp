// What a project's sources say about its tests, whether or not those were compiled, listed or run.
// Pruning takes it as the proof that a test is gone, so every doubt counts as a test that is there.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

class SourceCensus {
 public:
  /// Adds the C and C++ files at any depth, other than those in build folders and hidden ones.
  void add_folder(const std::string& folder);
  void add_file(const std::string& path);
  void add_text(std::string_view text);
  /// Adds the tests that are compiled into it: a macro may have made their names.
  void add_executable(const std::string& path);

  /// "Suite.Name" for a test's macro, also in a comment or behind an #if; the one word that a
  /// macro of the project's own takes; and the name of each Trial. As slugs.
  const std::set<std::string>& names() const { return names_; }
  /// Whether the test of this slug has one definition, and each pass of it checks the same files.
  bool checks_fixed_files(const std::string& test_slug) const;
  /// Whether a string spells `name` as a part of a path.
  bool mentions(const std::string& name) const { return path_parts_.contains(name); }
  /// The slugs of the tests that call `assay::run`, whose Trials may have any names.
  const std::set<std::string>& trial_runners() const { return trial_runners_; }
  bool has_helper_that_runs_trials() const { return has_running_helper_; }

 private:
  friend class CensusScan;

  std::set<std::string> seen_;
  std::set<std::string> names_;
  std::set<std::string> path_parts_;
  std::set<std::string> trial_runners_;
  std::map<std::string, bool> is_fixed_;  ///< By the slug of each test that is defined.
  bool has_checking_helper_ = false;
  bool has_running_helper_ = false;
};

}  // namespace assay::detail
