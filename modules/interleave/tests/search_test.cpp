// The search, on runs that are made up from their orders.
#include "search.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "error_text.hpp"

namespace assay::detail::interleave {
namespace {

using Kind = Verdict::Kind;

const Goal goal{.seed = 1, .schedules = 50, .time = std::chrono::hours(1)};

/// A random schedule stops thread 1 at the sites that its seed's bits name.
Run run_of(const Order& order) {
  Run run{.switches = order.switches, .has_threads = true};
  for (Site site = 1; site <= 12; ++site) {
    if ((order.settings.seed >> site & 1U) != 0) run.switches.push_back({1, site, 3, 2});
  }
  run.preemptions = run.switches.size();
  run.result.outcome.status = Status::passed;
  return run;
}

Run failed(Run run, int line = 7) {
  run.result.outcome.status = Status::failed;
  run.failure = {.kind = FailureKind::assertion, .file = "a.cpp", .line = line};
  return run;
}

bool stops_at(const Run& run, Site site) {
  return std::ranges::count(run.switches, site, &Switch::site) > 0;
}

TEST(ScheduleSearch, KeepsJustTheSwitchesOfTheFailureThatItFound) {
  const auto runner = [](const Order& order) {
    const auto run = run_of(order);
    if (stops_at(run, 4) && stops_at(run, 9)) return failed(run);
    // Only shrinking comes to this other failure.
    return run.switches.size() == 1 && order.settings.seed == 0 ? failed(run, 8) : run;
  };
  const Verdict verdict = search(goal, runner);
  ASSERT_EQ(verdict.kind, Kind::failed);
  EXPECT_EQ(verdict.finding.order.switches, (std::vector<Switch>{{1, 4, 0, 2}, {1, 9, 0, 2}}));
}

TEST(ScheduleSearch, GrowsPatientWhereItsHasteFailedTheTest) {
  const auto runner = [](const Order& order) {
    auto run = run_of(order);
    run.has_guessed = true;
    return order.settings.patience < 2 ? failed(run) : run;
  };
  const Verdict verdict = search(goal, runner);
  EXPECT_EQ(verdict.kind, Kind::passed);
  EXPECT_EQ(verdict.schedules, goal.schedules);
}

TEST(ScheduleSearch, BlamesNoScheduleForAFailureThatOnlyAFreeRunAvoids) {
  const auto kind_if_passing = [](bool (*passes)(const Settings&)) {
    const auto runner = [&](const Order& order) {
      return passes(order.settings) ? run_of(order) : failed(run_of(order));
    };
    return search(goal, runner).kind;
  };
  EXPECT_EQ(kind_if_passing([](const Settings& how) { return how.is_free; }), Kind::uncontrolled);
  EXPECT_EQ(kind_if_passing([](const Settings&) { return false; }), Kind::failed);
  EXPECT_EQ(kind_if_passing([](const Settings& how) { return how.is_free || how.seed % 2 == 1; }),
            Kind::failed);
}

TEST(ScheduleSearch, ReportsAFailureThatDoesNotRecur) {
  int runs = 0;
  const auto runner = [&](const Order& order) {
    return ++runs == 5 ? failed(run_of(order)) : run_of(order);
  };
  const Verdict verdict = search(goal, runner);
  EXPECT_EQ(verdict.kind, Kind::failed);
  EXPECT_FALSE(verdict.finding.recurs);
}

TEST(ScheduleSearch, PassesNoTestOfWhichOneRunSaidNothing) {
  int runs = 0;
  const auto runner = [&](const Order& order) {
    auto run = run_of(order);
    if (++runs == 30) run.obstacle = "it blocks";
    return run;
  };
  EXPECT_EQ(search(goal, runner).kind, Kind::uncontrolled);
}

TEST(ScheduleSearch, PassesNoPropertyThatDiscardsEveryCase) {
  const auto runner = [](const Order& order) {
    auto run = run_of(order);
    run.input = {.is_discarded = true};
    return run;
  };
  Goal property = goal;
  property.is_property = true;
  EXPECT_EQ(search(property, runner).kind, Kind::gave_up);
}

TEST(ScheduleCode, HoldsTheScriptAndTheCase) {
  for (const char* code :
       {"0", "3-1.ffffffff.0.2-0.a.7.1", "1@0", "0-1.2.3.4@2.ffffffffffffffff.0"})
    EXPECT_EQ(code_of(order_from_code(code)), code);
  for (const char* code :
       {"", "4", "0-", "0-1.2.3", "0-1.100000000.0.2", "0@", "0@1@2", "0@x", " 0"})
    EXPECT_NE(error_text([&] { order_from_code(code); }).find("is no schedule"), std::string::npos)
        << code;
}

}  // namespace
}  // namespace assay::detail::interleave
