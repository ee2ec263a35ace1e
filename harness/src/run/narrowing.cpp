// Which suites must be built to find all the tests that some filters select. A declaration tells
// its labels and its sources, but only the executable knows its tests' names. In doubt, it is all.
#include <algorithm>

#include "../project/ctest_properties.hpp"
#include "../project/foreign.hpp"
#include "../project/kept_listing.hpp"
#include "assay/harness/run.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "bare_words.hpp"
#include "selection.hpp"

namespace assay::detail {
namespace {

using SomeSuites = std::optional<std::vector<ListedSuite>>;

/// The files that it is declared to have tests in. Any target may include a header.
std::vector<std::string> declared_test_files(const Suite& suite) {
  static const Pattern is_compiled(R"(\.(?i:cc|cpp|cxx|c\+\+|cu|mm|c)$)");
  std::vector<std::string> files = suite.values("transcript");
  for (const std::string& source : suite.values("compiled")) {
    if (is_compiled.matches(source))
      files.push_back(os::absolute_path(source, suite.value("compiled_in")));
  }
  return files;
}

SomeSuites suites_with_files(const std::vector<ListedSuite>& suites,
                             const std::vector<std::string>& words) {
  if (words.empty()) return std::nullopt;
  std::vector<bool> is_wanted(suites.size());
  for (const std::string& word : words) {
    const PlaceWord place(word);
    const auto is_it = [&](const std::string& file) { return place.is_file(file); };
    bool is_declared = false;
    for (std::size_t i = 0; i < suites.size(); ++i) {
      if (std::ranges::any_of(declared_test_files(suites[i].suite), is_it))
        is_wanted[i] = is_declared = true;
    }
    if (!is_declared) return std::nullopt;
    // Another executable may have the same file through a library.
    for (std::size_t i = 0; i < suites.size(); ++i)
      is_wanted[i] = is_wanted[i] || std::ranges::any_of(files_last_listed(suites[i].suite), is_it);
  }
  std::vector<ListedSuite> wanted;
  for (std::size_t i = 0; i < suites.size(); ++i) {
    if (is_wanted[i]) wanted.push_back(suites[i]);
  }
  return wanted;
}

SomeSuites suites_with_labels(const Project& project, std::vector<ListedSuite> suites,
                              const LabelFilter& labels) {
  // A script may give any test a label.
  if (labels.takes_all() || project.has_scripts || project.preset.selects_by_index)
    return std::nullopt;
  const auto is_taken = [&](const CTestTest& test) {
    return labels.takes({"ctest"}, test.properties);
  };
  if (project.has_foreign_tests && std::ranges::any_of(ask_for_foreign_tests(project), is_taken))
    return std::nullopt;
  std::erase_if(suites, [&](const ListedSuite& listed) {
    return !labels.takes(labels_of(listed.suite), {});
  });
  return suites;
}

}  // namespace

Project open_project(ProjectOptions options, const Filters& filters) {
  options.only_suite = filters.suite;
  const bool may_be_file = std::ranges::any_of(
      filters.words, [](const std::string& word) { return word.find('.') != std::string::npos; });
  if (may_be_file || !filters.labels.empty() || !filters.excluded_labels.empty() ||
      !options.preset.empty()) {
    options.narrow = [&](const Project& project, std::vector<ListedSuite> suites) {
      if (SomeSuites with_files = suites_with_files(suites, filters.words)) return with_files;
      return suites_with_labels(project, std::move(suites), LabelFilter(filters, project.preset));
    };
  }
  return open_project(options);
}

}  // namespace assay::detail
