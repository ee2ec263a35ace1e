#include "fixtures.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "../project/ctest_properties.hpp"
#include "assay/base/pattern.hpp"

namespace assay::detail {
namespace {

using FixtureNames = std::vector<std::string>;

/// Less those that the preset wants left out.
FixtureNames fixtures_served_by(const SelectedTest& test, const Preset& preset = {}) {
  FixtureNames names;
  for (const auto& [property, unwanted] : {std::pair{"FIXTURES_SETUP", &preset.no_set_ups},
                                           {"FIXTURES_CLEANUP", &preset.no_clean_ups}}) {
    for (std::string& name : items_of(test, property)) {
      if (unwanted->empty() || !Pattern(*unwanted).matches(name)) names.push_back(std::move(name));
    }
  }
  return names;
}

FixtureNames fixtures_used_by(const SelectedTest& test) {
  return test.test->disabled ? FixtureNames() : items_of(test, "FIXTURES_REQUIRED");
}

/// CTest shows the order of a fixture's tests among their DEPENDS.
bool follows_by_a_fixture(const SelectedTest& later, const SelectedTest& earlier) {
  const auto share = [&](const char* of_later, const char* of_earlier) {
    const FixtureNames names = items_of(later, of_later);
    return std::ranges::find_first_of(names, items_of(earlier, of_earlier)) != names.end();
  };
  return share("FIXTURES_REQUIRED", "FIXTURES_SETUP") ||
         share("FIXTURES_CLEANUP", "FIXTURES_SETUP") ||
         share("FIXTURES_CLEANUP", "FIXTURES_REQUIRED");
}

}  // namespace

std::vector<SelectedTest> fixtures_for(const Project& project,
                                       const std::vector<SelectedTest>& tests) {
  FixtureNames wanted;
  for (const SelectedTest& test : tests)
    std::ranges::move(fixtures_used_by(test), std::back_inserter(wanted));
  if (wanted.empty()) return {};
  std::map<std::string, std::vector<SelectedTest>> servers;
  for (const auto* suites : {&project.suites, &project.unselected}) {
    for (const ListedSuite& listed : *suites) {
      for (const TestCase& test : listed.tests) {
        for (const std::string& name : fixtures_served_by({&listed, &test}, project.preset))
          servers[name].push_back({&listed, &test});
      }
    }
  }
  std::set<const TestCase*> present;
  for (const SelectedTest& test : tests) present.insert(test.test);
  std::vector<SelectedTest> added;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (const SelectedTest& server : std::exchange(servers[wanted[i]], {})) {
      if (!present.insert(server.test).second) continue;
      added.push_back(server);
      std::ranges::move(fixtures_used_by(server), std::back_inserter(wanted));
    }
  }
  return added;
}

bool is_fixture(const SelectedTest& test) { return !fixtures_served_by(test).empty(); }

std::vector<std::size_t> clean_ups_owed(const std::vector<SelectedTest>& tests,
                                        const std::vector<bool>& has_run) {
  FixtureNames begun;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (!has_run[i]) continue;
    for (const char* role : {"FIXTURES_SETUP", "FIXTURES_REQUIRED"})
      std::ranges::move(items_of(tests[i], role), std::back_inserter(begun));
  }
  std::vector<std::size_t> owed;
  for (std::size_t i = 0; i < tests.size() && !begun.empty(); ++i) {
    const FixtureNames cleaned = items_of(tests[i], "FIXTURES_CLEANUP");
    if (!has_run[i] && !tests[i].test->disabled &&
        std::ranges::find_first_of(cleaned, begun) != cleaned.end())
      owed.push_back(i);
  }
  return owed;
}

bool is_tied(const SelectedTest& test) {
  const auto ties = [](const Record& property) { return ties_tests_together(property.key); };
  return std::ranges::any_of(test.suite->suite.properties, ties) ||
         std::ranges::any_of(test.test->properties, ties);
}

void keep_tied_tests_together(const std::vector<SelectedTest>& tests, std::vector<int>& shards) {
  if (std::ranges::none_of(tests, is_tied)) return;
  std::vector<std::size_t> leaders(tests.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::size_t test) {
    while (leaders[test] != test) test = leaders[test] = leaders[leaders[test]];
    return test;
  };
  const auto join_to = [&](std::size_t test, std::size_t other) {
    leaders[leader_of(test)] = leader_of(other);
  };
  std::map<std::string_view, std::size_t> by_name;
  std::map<std::string, std::size_t> first_user;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    by_name.try_emplace(tests[i].test->name, i);
    for (const std::string& name : fixtures_used_by(tests[i])) first_user.try_emplace(name, i);
  }
  for (std::size_t i = 0; i < tests.size(); ++i) {
    for (const std::string& name : fixtures_served_by(tests[i]))
      join_to(i, first_user.try_emplace(name, i).first->second);
    for (const std::string& name : items_of(tests[i], "DEPENDS")) {
      const auto other = by_name.find(name);
      if (other != by_name.end() && !follows_by_a_fixture(tests[i], tests[other->second]))
        join_to(i, other->second);
    }
  }
  for (std::size_t i = 0; i < tests.size(); ++i) shards[i] = shards[leader_of(i)];
}

}  // namespace assay::detail
