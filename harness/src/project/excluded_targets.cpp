#include "excluded_targets.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "../scale/relocation.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

struct ExcludedTarget {
  std::string name;
  std::string file;
};

/// What a test file says of one test, or the one call that includes a script.
struct TestEntry {
  std::string text;
  bool is_script = false;
};

std::vector<TestEntry> entries_in(std::string_view test_file) {
  std::vector<TestEntry> entries;
  for (const std::string_view line : lines(test_file)) {
    const std::string_view call = trim(line);
    const bool is_script = call.starts_with("include(\"");
    if (is_script || call.starts_with("add_test(") || call.starts_with("discover_tests("))
      entries.push_back({"", is_script});
    if (!entries.empty()) entries.back().text.append(call).append("\n");
  }
  return entries;
}

/// The first form of add_test takes a program as it is written, and CTest looks for it.
std::string relative_program(std::string_view entry) {
  const std::size_t start = entry.find(" \"") + 2;
  const std::string_view program = entry.substr(start, entry.find('"', start) - start);
  return os::is_absolute(program) ? "" : os::file_name(program);
}

bool names_file(std::string_view text, const std::string& file) {
  for (std::size_t at = text.find(file); at != std::string_view::npos;
       at = text.find(file, at + 1)) {
    const char next = text[at + file.size()];
    if (separates_paths(next) || next == '\\') return true;
  }
  return false;
}

/// gtest_discover_tests and its like name a script after the target whose tests it adds.
bool is_script_of(std::string_view entry, const std::string& target) {
  static const Pattern ending(R"re((\[\d+\]|[-_][0-9a-f]+)?_include(-\w+)?\.cmake"\)\n[\s\S]*)re",
                              Pattern::Extent::whole);
  const std::size_t at = entry.rfind("/" + target);
  return at != std::string_view::npos && ending.matches(entry.substr(at + 1 + target.size()));
}

/// The last part of each path in `text`, as far as a space or the like.
std::vector<std::string> last_parts(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return separates_paths(c) || c == '\\'; }, ' ');
  std::vector<std::string> parts;
  for (const std::string_view word : split(text, ' ')) parts.push_back(os::file_name(word));
  return parts;
}

/// By the last part of their files, so that a test costs the same however many there are.
using ExcludedTargets = std::multimap<std::string, ExcludedTarget>;

ExcludedTargets recorded_targets(const Project& project) {
  ExcludedTargets targets;
  for (const auto& [key, value] : project.records) {
    if (key != "excluded_target" && key != "vendored_target") continue;
    const std::size_t gap = value.find(' ');
    const ExcludedTarget target{value.substr(0, gap), value.substr(gap + 1)};
    // Another project's tests may not even compile here, unless someone has built them before.
    if (key == "excluded_target" || os::exists(target.file))
      targets.emplace(last_parts(target.file).back(), target);
  }
  return targets;
}

void add_targets_of(const TestEntry& entry, const ExcludedTargets& targets,
                    std::set<std::string>& needed) {
  static const Pattern disabled(R"re( DISABLED "(?i:1|ON|YES|TRUE|Y)")re");
  if (entry.is_script) {
    for (const auto& [part, target] : targets) {
      if (is_script_of(entry.text, target.name)) needed.insert(target.name);
    }
  } else if (!disabled.matches(entry.text)) {
    const std::string program = "/" + relative_program(entry.text);
    for (const std::string& part : last_parts(entry.text)) {
      for (auto [one, end] = targets.equal_range(part); one != end; ++one) {
        const auto& [name, file] = one->second;
        if (names_file(entry.text, file) || file.ends_with(program)) needed.insert(name);
      }
    }
  }
}

}  // namespace

std::vector<std::string> excluded_targets_of_tests(const Project& project) {
  const ExcludedTargets targets = recorded_targets(project);
  if (targets.empty()) return {};
  std::set<std::string> needed;
  for (const std::string& folder : values_of(project.records, "ctest_folder")) {
    const auto text = os::read_file_if_present(folder + "/CTestTestfile.cmake");
    for (const TestEntry& entry : entries_in(text.value_or("")))
      add_targets_of(entry, targets, needed);
  }
  return {needed.begin(), needed.end()};
}

}  // namespace assay::detail
