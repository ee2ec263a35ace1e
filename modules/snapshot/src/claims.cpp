#include "claims.hpp"

#include <algorithm>

#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// Less the marks by which a test is switched off for a while.
std::vector<std::string_view> words_of_slug(std::string_view text) {
  std::vector<std::string_view> words = split(text, '-');
  std::erase_if(words, [](std::string_view word) {
    return word.empty() || word == "disabled" || word == "maybe";
  });
  return words;
}

/// An instantiation puts words before a test's name, a type into it, and a row or subtest after it.
bool could_be_named_after(const std::vector<std::string_view>& entry, bool is_cut,
                          std::string_view test_slug) {
  const std::vector<std::string_view> words = words_of_slug(test_slug);
  auto next = entry.begin();
  for (const std::string_view word : words) {
    next = std::find(next, entry.end(), word);
    if (next++ == entry.end()) return false;
    if (is_cut) break;
  }
  return !words.empty();
}

bool ran_whole(const TestResult& test) {
  bool whole = test.selected;
  for_each_part(*test.outcome,
                [&](const Outcome& part) { whole = whole && part.status == Status::passed; });
  return whole;
}

}  // namespace

Claims::Claims(const std::vector<const Suite*>& suites, const std::vector<TestResult>& tests) {
  for (const Suite* suite : suites) {
    census_.add_folder(suite->package_dir);
    if (const std::string top = suite->value("top_source_dir"); !top.empty()) {
      census_.add_folder(top);
    }
    if (suite->source == Suite::Source::gtest) census_.add_executable(suite->executable);
  }
  std::map<const Suite*, std::vector<const TestResult*>> by_suite;
  std::set<std::string> files;
  for (const TestResult& test : tests) {
    by_suite[test.suite].push_back(&test);
    if (test.suite->source == Suite::Source::gtest) files.insert(test.outcome->file);
  }
  for (const std::string& file : files) census_.add_file(file);
  for (const Suite* suite : suites) {
    for (const std::string& folder : {snapshot_folder(*suite), regression_folder(*suite)}) {
      Module& module = modules_[os::real_path(folder)];
      for (const TestResult* test : by_suite[suite]) add(*test, module);
    }
  }
}

void Claims::add(const TestResult& test, Module& module) const {
  const std::string stem = slug_stem(test.own_name);
  Claim claim = Claim::unfinished;
  if (ran_whole(test)) {
    const bool is_fixed = test.outcome->children.empty() && census_.checks_fixed_files(stem);
    claim = is_fixed ? Claim::none : Claim::named;
  }
  const auto is_this_test = [&](const std::string& runner) {
    return could_be_named_after(words_of_slug(stem), false, runner);
  };
  if (claim == Claim::unfinished && (census_.has_helper_that_runs_trials() ||
                                     std::ranges::any_of(census_.trial_runners(), is_this_test))) {
    module.has_unfinished_trials = true;
  }
  for (const std::string& own : {stem, slug_stem(replace_all(test.own_name, "DISABLED_", ""))}) {
    Claim& known = module.by_stem[own];
    if (known == Claim::none) known = claim;
  }
}

Claims::Claim Claims::on(const std::string& entry) const {
  const Module& module = modules_.at(os::parent_path(entry));
  const std::string name = os::file_name(entry);
  for (const std::string& stem : possible_stems(name)) {
    const auto listed = module.by_stem.find(stem);
    if (listed != module.by_stem.end() && listed->second != Claim::none) return listed->second;
  }
  const std::string spelling = slug_stem(name);
  const std::vector<std::string_view> words = words_of_slug(spelling);
  const bool is_cut = slug_stem(name + "-more") == spelling;
  const auto is_owner = [&](const std::string& test_slug) {
    return could_be_named_after(words, is_cut, test_slug) && !module.by_stem.contains(test_slug);
  };
  if (census_.mentions(name) || std::ranges::any_of(census_.names(), is_owner)) return Claim::named;
  return module.has_unfinished_trials ? Claim::unfinished : Claim::none;
}

}  // namespace assay::detail
