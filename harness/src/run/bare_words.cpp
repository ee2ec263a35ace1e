#include "bare_words.hpp"

#include <algorithm>
#include <map>

#include "../scale/inputs.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

using TestsByFile = std::map<std::string_view, std::vector<const TestCase*>>;

/// A line belongs to the last test that starts at or before it, with all that test's instances.
void keep_tests_at(int line, std::vector<const TestCase*>& tests) {
  int start = 0;
  for (const TestCase* test : tests) {
    if (test->line <= line) start = std::max(start, test->line);
  }
  std::erase_if(tests, [&](const TestCase* test) { return start == 0 || test->line != start; });
}

template <class Fits>
std::vector<const TestCase*> tests_in_files(const TestsByFile& files, std::optional<int> line,
                                            const Fits& fits) {
  std::vector<const TestCase*> found;
  for (auto [file, tests] : files) {
    if (file.empty() || !fits(std::string(file))) continue;
    if (line) keep_tests_at(*line, tests);
    found.insert(found.end(), tests.begin(), tests.end());
  }
  return found;
}

/// By the first way of reading the word that gives any.
std::vector<const TestCase*> tests_for_word(const Project& project, const TestsByFile& files,
                                            const std::string& word) {
  const PlaceWord place(word);
  std::vector<const TestCase*> found = tests_in_files(
      files, place.line(), [&](const std::string& file) { return place.holds(file); });
  if (!found.empty()) return found;
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& test : listed.tests) {
      if (test.name.find(word) != std::string::npos) found.push_back(&test);
    }
  }
  if (!found.empty()) return found;
  for (const ListedSuite& listed : project.suites) {
    if (!is_named(listed.suite, word)) continue;
    for (const TestCase& test : listed.tests) found.push_back(&test);
  }
  if (!found.empty()) return found;
  return tests_in_files(files, std::nullopt, [&](const std::string& file) {
    return package_relative(file, project.source_dir).find(word) != std::string::npos;
  });
}

}  // namespace

PlaceWord::PlaceWord(const std::string& word)
    : path_(os::is_windows ? replace_all(word, "\\", "/") : word) {
  if (path_.ends_with(':')) path_.pop_back();
  for (int numbers = 0; numbers < 2; ++numbers) {
    const std::size_t colon = path_.rfind(':');
    const auto number =
        colon == std::string::npos ? std::nullopt : parse_unsigned(path_.substr(colon + 1));
    if (!number) break;
    line_ = static_cast<int>(std::min<std::uint64_t>(*number, INT32_MAX));
    path_.erase(colon);
  }
  // Without a slash, a folder's name is more likely meant as part of a test's.
  const bool is_path = path_.find('/') != std::string::npos || path_ == "." || path_ == "..";
  if (os::is_regular_file(path_) || (is_path && os::exists(path_)))
    real_path_ = os::real_path(os::absolute_path(path_, os::current_folder()));
  if (real_path_.ends_with('/')) real_path_.pop_back();
}

bool PlaceWord::is_file(const std::string& file) const {
  if (real_path_.empty()) return file.ends_with("/" + path_);
  return os::real_path(file) == real_path_;
}

bool PlaceWord::holds(const std::string& file) const {
  return real_path_.empty() ? is_file(file) : is_within(os::real_path(file), real_path_);
}

std::set<const TestCase*> tests_for_words(const Project& project,
                                          const std::vector<std::string>& words) {
  TestsByFile files;
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& test : listed.tests) files[test.file].push_back(&test);
  }
  std::set<const TestCase*> chosen;
  for (const std::string& word : words) {
    const std::vector<const TestCase*> found = tests_for_word(project, files, word);
    if (found.empty()) {
      throw error(
          "no test was selected by '{}', as part of a name, a file or a line; `assay list --json` "
          "shows them all",
          word);
    }
    chosen.insert(found.begin(), found.end());
  }
  return chosen;
}

}  // namespace assay::detail
