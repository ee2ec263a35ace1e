#include "ordering.hpp"

#include <algorithm>
#include <map>

#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "fixtures.hpp"

namespace assay::detail {

Ordering::Ordering(const std::vector<SelectedTest>& tests) : tests_(tests), steps_(tests.size()) {
  if (std::ranges::any_of(tests, is_tied)) {
    add_edges();
    refuse_cycles();
  }
  std::vector<std::size_t> free;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    if (steps_[step].waits_for == 0) (step < tests.size() ? ready_ : free).push_back(step);
  }
  for (const std::size_t step : free) finish(step, false);
}

void Ordering::add_edges() {
  const auto add_edge = [&](std::size_t from, std::size_t to, bool needs_success) {
    steps_[from].followers.push_back({to, needs_success});
    ++steps_[to].waits_for;
  };
  std::map<std::string, std::size_t> fixtures;
  const auto set_up = [&](const std::string& fixture) {
    const auto [known, is_new] = fixtures.try_emplace(fixture, steps_.size());
    if (is_new) {
      steps_.resize(steps_.size() + 2);
      add_edge(known->second, known->second + 1, false);
    }
    return known->second;
  };
  const auto used = [&](const std::string& fixture) { return set_up(fixture) + 1; };
  std::map<std::string_view, std::vector<std::size_t>> copies_by_name;
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    std::vector<std::size_t>& copies = copies_by_name[tests_[i].test->name];
    if (copies.empty() || tests_[copies[0]].test == tests_[i].test) copies.push_back(i);
  }

  for (std::size_t i = 0; i < tests_.size(); ++i) {
    const SelectedTest& test = tests_[i];
    for (const std::string& name : items_of(test, "DEPENDS")) {
      if (const auto others = copies_by_name.find(name); others != copies_by_name.end()) {
        for (const std::size_t other : others->second) add_edge(other, i, false);
      }
    }
    for (const std::string& name : items_of(test, "FIXTURES_SETUP"))
      add_edge(i, set_up(name), true);
    for (const std::string& name : items_of(test, "FIXTURES_CLEANUP"))
      add_edge(used(name), i, false);
    if (test.test->disabled) continue;
    for (const std::string& name : items_of(test, "FIXTURES_REQUIRED")) {
      add_edge(set_up(name), i, true);
      add_edge(i, used(name), false);
    }
  }
}

void Ordering::refuse_cycles() const {
  std::vector<std::size_t> waits_for;
  std::vector<std::size_t> free;
  for (const Step& step : steps_) {
    if (step.waits_for == 0) free.push_back(waits_for.size());
    waits_for.push_back(step.waits_for);
  }
  for (std::size_t i = 0; i < free.size(); ++i) {
    for (const Follower& follower : steps_[free[i]].followers) {
      if (--waits_for[follower.step] == 0) free.push_back(follower.step);
    }
  }
  constexpr std::size_t most_named = 8;
  std::vector<std::string> stuck;
  for (std::size_t i = 0; i < tests_.size() && stuck.size() < most_named; ++i) {
    if (waits_for[i] > 0) stuck.push_back(tests_[i].test->name);
  }
  if (stuck.empty()) return;
  throw BuildFailed(error("DEPENDS and the fixtures make a cycle, so these could never start: {}",
                          join(stuck, ", ")));
}

void Ordering::finish(std::size_t test, bool has_failed) {
  for (const auto [index, needs_success] : steps_[test].followers) {
    Step& next = steps_[index];
    if (needs_success && has_failed) {
      const std::vector<std::string> names =
          test < tests_.size() ? std::vector{tests_[test].test->name} : steps_[test].failed_set_ups;
      next.failed_set_ups.insert(next.failed_set_ups.end(), names.begin(), names.end());
    }
    if (--next.waits_for > 0) continue;
    if (index < tests_.size()) {
      ready_.push_back(index);
    } else {
      finish(index, !next.failed_set_ups.empty());
    }
  }
}

}  // namespace assay::detail
