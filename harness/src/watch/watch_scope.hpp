// Which files matter to `assay watch`, and which of those only a person would write.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "../run/run_call.hpp"
#include "assay/base/pattern.hpp"

namespace assay::detail {

class WatchScope {
 public:
  WatchScope(const RunCall& call, const Project& project, const std::vector<std::string>& ignored);

  const std::string& source_dir() const { return source_dir_; }
  /// The files and folders to watch, as the build now has them. Those of earlier calls may be left
  /// out. Throws Error.
  std::vector<std::string> roots(const Project& project);
  /// False for builds, editors' own files, the reports and what --ignore names.
  bool is_wanted(const std::string& path) const;
  /// Whether it is a source or a declared input, and so no output of the build or the tests.
  bool is_input(const std::string& path) const;

 private:
  bool is_declared(const std::string& path) const;
  void add_compiled_files(const Project& project, std::vector<std::string>& roots);

  std::string source_dir_;
  std::string build_dir_;
  std::vector<Pattern> ignored_;
  std::set<std::string> reports_;
  std::set<std::string> declared_;
  std::set<std::string, std::less<>> compiled_;
  std::set<std::string> generated_;
  std::string manifest_read_;
  std::string dependencies_read_;
};

}  // namespace assay::detail
