// Which files are the project's own code, and not its tests, its dependencies or generated.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "assay/base/pattern.hpp"
#include "assay/harness/project.hpp"

namespace assay::detail {

/// The compilers get this pattern too, so it keeps to what POSIX and PCRE read alike.
inline constexpr const char* test_file_ending = "[-_.](unit)?tests?[.][^/]*$";

struct SourcePatterns {
  std::vector<std::string> sources;  ///< If there are any, they replace Assay's rules.
  std::vector<std::string> omitted;
};

class OwnSources {
 public:
  OwnSources(const Project& project, const SourcePatterns& patterns);

  const std::string& source_dir() const { return source_dir_; }
  /// `path` is a real path.
  bool has(const std::string& path);
  /// Why, for each file that was asked about among the sources and is left out.
  std::map<std::string, std::string> left_out() const;

 private:
  std::string reason_against(const std::string& path) const;
  std::string reason_against_folders(const std::string& path) const;

  std::string source_dir_;
  std::string build_dir_;
  std::vector<Pattern> sources_;
  std::vector<Pattern> omitted_;
  std::set<std::string> test_files_;
  std::set<std::string> fetched_;
  std::map<std::string, std::string> reasons_;
};

}  // namespace assay::detail
