#include "selection.hpp"

#include <algorithm>

#include "../project/ctest_properties.hpp"
#include "../project/preset.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/run.hpp"
#include "assay/supervisor/levels.hpp"
#include "assay/system/files.hpp"
#include "bare_words.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {
namespace {

std::vector<std::string_view> name_parts(std::string_view name) {
  std::vector<std::string_view> parts;
  for (const std::string_view between_slashes : split(name, '/')) {
    for (const std::string_view part : split(between_slashes, '.')) parts.push_back(part);
  }
  return parts;
}

/// "Suite.Name[3]/child" may be pasted in for "Suite/Name/3/child".
std::vector<std::string> level_texts(const std::string& levels) {
  if (levels.empty()) return {};
  static const Pattern is_plain_name(R"(^[\w/]+\.[\w/]+(\[[^\]/]+\])?(/.*)?$)");
  std::string text = levels;
  if (is_plain_name.matches(text)) {
    const std::size_t dot = text.find('.');
    text[dot] = '/';
    // A bracket further on is a subtest pattern's own.
    const std::size_t open = text.find_first_of("[/", dot + 1);
    if (open != std::string::npos && text[open] == '[') {
      text.erase(text.find(']', open), 1)[open] = '/';
    }
  }
  const auto parts = split(text, '/');
  return {parts.begin(), parts.end()};
}

std::vector<Pattern> compile_all(std::vector<std::string> expressions,
                                 const std::string& of_preset = {}) {
  if (!of_preset.empty()) expressions.push_back(of_preset);
  return {expressions.begin(), expressions.end()};
}

bool any_matches(const std::vector<Pattern>& patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [&](const Pattern& pattern) { return pattern.matches(text); });
}

bool matches_any_of(const Pattern& pattern, const std::vector<std::string>& texts) {
  return std::ranges::any_of(texts, [&](const std::string& text) { return pattern.matches(text); });
}

bool matches_levels(const std::vector<Pattern>& levels, std::string_view name) {
  if (levels.empty()) return true;
  const auto parts = name_parts(name);
  for (std::size_t i = 0; i < std::min(parts.size(), levels.size()); ++i) {
    if (!levels[i].matches(parts[i])) return false;
  }
  return true;
}

bool reaches_depth(const Outcome& outcome, std::size_t depth) {
  return depth == 0 || std::ranges::any_of(outcome.children, [&](const Outcome& child) {
           return reaches_depth(child, depth - 1);
         });
}

}  // namespace

LabelFilter::LabelFilter(const Filters& filters, const Preset& preset)
    : wanted_(compile_all(filters.labels, preset.include_label)),
      excluded_(compile_all(filters.excluded_labels, preset.exclude_label)) {}

bool LabelFilter::takes(const std::vector<std::string>& of_suite,
                        const std::vector<Record>& properties) const {
  const auto has_label = [&](const Pattern& label) {
    return matches_any_of(label, of_suite) || matches_any_of(label, items_of(properties, "LABELS"));
  };
  return std::ranges::all_of(wanted_, has_label) && std::ranges::none_of(excluded_, has_label);
}

bool Filters::selects_all() const {
  return words.empty() && include.empty() && exclude.empty() && labels.empty() &&
         excluded_labels.empty() && levels.empty() && suite.empty() && !failed;
}

void add_options(std::vector<Option>& options, Filters& filters) {
  options.insert(
      options.end(),
      {{"words", "WORD", "Only tests with this in their name, or in this FILE, or at FILE:LINE",
        &filters.words},
       {"-R,--regex", "PATTERN", "Only tests whose name matches; with several, any of them",
        &filters.include},
       {"-E,--exclude", "PATTERN", "No test whose name matches; may be repeated", &filters.exclude},
       {"-L,--label", "PATTERN", "Only tests with a label that matches; with several, each",
        &filters.labels},
       {"--exclude-label", "PATTERN", "No test with a label that matches; may be repeated",
        &filters.excluded_labels},
       {"--run", "A/B/C", "A pattern for each level of a name, down to rows and subtests",
        &filters.levels},
       {"--suite", "TARGET", "Only the tests of this target", &filters.suite},
       {"--failed", "", "Only tests that failed when they last ran", &filters.failed}});
}

std::vector<std::string> levels_below(std::string_view name, const std::string& levels) {
  if (levels.empty()) return {};
  std::vector<std::string> texts = level_texts(levels);
  const auto used = static_cast<std::ptrdiff_t>(std::min(name_parts(name).size(), texts.size()));
  texts.erase(texts.begin(), texts.begin() + used);
  return texts;
}

std::string levels_for_child(const Outcome& child, const Outcome& parent, std::string above) {
  if (above.empty()) above.assign(name_parts(parent.name).size() - 1, '/');
  std::string own = child.name.substr(std::min(parent.name.size() + 1, child.name.size()));
  if (child.name.starts_with(parent.name + "[") && own.ends_with(']')) own.pop_back();
  return fmt::format("{}/^{}$", above, replace_all(Pattern::escape(own), "/", "\\x2f"));
}

void require_some_below(const RunReport& report, const std::string& levels) {
  if (levels.empty() || report.shard || !succeeded(report)) return;
  const bool has_some = std::ranges::any_of(report.tests, [&](const Outcome& test) {
    std::vector<std::string> below = levels_below(test.name, levels);
    while (!below.empty() && below.back().empty()) below.pop_back();
    return test.status != Status::disabled && reaches_depth(test, below.size());
  });
  if (!has_some) throw error("no row or subtest was selected by --run '{}'", levels);
}

void require_enabled(const std::vector<SelectedTest>& tests) {
  if (std::ranges::all_of(tests, &TestCase::disabled, &SelectedTest::test))
    throw Error("every selected test is disabled");
}

std::vector<SelectedTest> select_tests(const Project& project, const Filters& filters) {
  const std::vector<Pattern> include = compile_all(filters.include);
  // Only CTest knows the numbers of the tests, so it then applies the preset's other filters too.
  const bool asks_ctest = project.preset.selects_by_index;
  const Preset preset = asks_ctest ? Preset() : project.preset;
  const auto of_ctest = asks_ctest ? ask_for_presets_tests(project) : std::set<std::string>();
  const std::vector<Pattern> of_preset = compile_all({}, preset.include_name);
  const std::vector<Pattern> exclude = compile_all(filters.exclude, preset.exclude_name);
  const LabelFilter labels(filters, preset);
  const auto by_words =
      filters.words.empty() ? std::set<const TestCase*>() : tests_for_words(project, filters.words);
  std::vector<Pattern> levels;
  for (const std::string& level : level_texts(filters.levels))
    levels.push_back(level_pattern(level));

  std::vector<SelectedTest> selected;
  for (const ListedSuite& listed : project.suites) {
    if (!filters.suite.empty() && !is_named(listed.suite, filters.suite)) continue;
    const std::vector<std::string> shared_labels = labels_of(listed.suite);
    for (const TestCase& test : listed.tests) {
      if ((filters.words.empty() || by_words.contains(&test)) &&
          (!asks_ctest || of_ctest.contains(test.name) || of_ctest.contains(listed.suite.id)) &&
          (of_preset.empty() || any_matches(of_preset, test.name)) &&
          (include.empty() || any_matches(include, test.name)) &&
          !any_matches(exclude, test.name) && labels.takes(shared_labels, test.properties) &&
          matches_levels(levels, test.name)) {
        selected.push_back({&listed, &test});
      }
    }
  }
  if (filters.failed) {
    StoredOutcomes stored(project);
    std::erase_if(selected, [&](const SelectedTest& test) {
      if (stored.was_not_replaced(test)) return false;
      const std::optional<Outcome> last = stored.find(test);
      // A file with no outcome is of a run that was killed, or that left out some of its rows.
      return last ? last->status != Status::failed
                  : !os::exists(test.suite->suite.outcome_file(test.test->name));
    });
  }
  return selected;
}

void require_some(const std::vector<SelectedTest>& tests, const Filters& filters) {
  if (!tests.empty()) return;
  throw error("no test was selected; {}", filters.failed
                                              ? "none failed when it last ran"
                                              : "`assay list` with no filter shows them all");
}

std::vector<SelectedTest> select_some_tests(const Project& project, const Filters& filters) {
  std::vector<SelectedTest> tests = select_tests(project, filters);
  require_some(tests, filters);
  return tests;
}

}  // namespace assay::detail
