// The parts of supervision that need no process.
#include <gmock/gmock.h>

#include <assay/property.hpp>
#include <assay/test.hpp>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

constexpr Clock::time_point zero;

TEST(Limits, TheInnermostAloneAppliesAndItsTimeIsNotTheOuterOnes) {
  LimitStack limits(zero, 100ms);
  limits.push(zero + 10ms);
  EXPECT_EQ(limits.deadline().value_or(Deadline()).at, zero + 100ms);
  limits.set(1000ms);
  EXPECT_EQ(limits.deadline().value_or(Deadline()).at, zero + 1010ms);
  limits.pop(zero + 510ms);
  EXPECT_EQ(limits.deadline().value_or(Deadline()).at, zero + 600ms);
  limits.set(0ms);
  EXPECT_FALSE(limits.deadline());
}

TEST(OutcomeBuilder, ATestThatEndedLateHasFailedThoughNobodyStoppedIt) {
  OutcomeBuilder builder({.name = "A.B"}, zero, 60s);
  builder.apply(Event::started, zero, "");
  builder.apply(Event::limit, zero, "5");
  builder.apply(Event::ended, zero + 6ms, "");
  const Outcome outcome = builder.finish(zero + 7ms).outcome;
  ASSERT_EQ(outcome.status, Status::failed);
  EXPECT_EQ(outcome.failures.at(0).message, "timeout: exceeded 5 ms");
}

TEST(OutcomeBuilder, AFailureBeatsASkip) {
  OutcomeBuilder builder({}, zero, {});
  builder.write(Event::failure, to_binary(Failure{.message = "no"}));
  builder.write(Event::skip, "later");
  EXPECT_EQ(builder.finish(zero).outcome.status, Status::failed);
}

TEST(Journal, DropsWhatDoesNotFitAndSaysSo) {
  Journal journal;
  journal.write(Event::note, "kept");
  const std::string large(3'000'000, 'x');
  journal.write(Event::note, large);
  journal.write(Event::note, {journal.memory().reach(Journal::capacity), Journal::capacity});
  std::vector<std::string> read;
  journal.read([&](Event, Clock::time_point, std::string_view text) { read.emplace_back(text); },
               true);
  EXPECT_TRUE((read == std::vector<std::string>{"kept", large}));
  EXPECT_TRUE(journal.overflowed());
}

TEST_EACH(Stack, ShortensAName, (const char* demangled, const char* shown),
          std::vector<std::pair<const char*, const char*>>{
              {"(anonymous namespace)::f(std::map<int, void (*)()>)", "f"},
              {"std::vector<int, std::allocator<int> >::at(unsigned long) const",
               "std::vector<...>::at"},
              {"f()::{lambda(int)#1}::operator()(int) const", "f::{lambda#1}::operator()"},
              {"operator<<(std::ostream&, A const&)", "operator<<"},
              {"__GI___assert_fail", "__assert_fail"},
              {"A::operator->()", "A::operator->"}}) {
  EXPECT_EQ(short_function_name(demangled), shown);
}

TEST_PROPERTY(OutcomeBuilder, NoEventsMakeAFailurePass, (Choices & c)) {
  OutcomeBuilder builder({}, zero, {});
  const auto noise = [&] {
    for (int left = c.integer(0, 6); left > 0; --left) {
      const auto event = static_cast<Event>(c.integer(0, static_cast<int>(Event::not_warm)));
      builder.write(event, event == Event::enter ? to_binary(PartStart{{"child"}}) : c.string(40));
    }
  };
  noise();
  builder.write(Event::failure, to_binary(Failure()));
  noise();
  EXPECT_EQ(builder.finish(Clock::now()).outcome.status, Status::failed);
}

TEST_PROPERTY(KeptOutput, HasBothEndsOfAnyStream, (const std::vector<std::string>& pieces)) {
  constexpr std::size_t each_end = 8;
  KeptOutput kept(each_end);
  for (const std::string& piece : pieces) kept.add(piece);
  const std::string all = join(pieces, "");
  const std::string shown = kept.text();
  if (all.size() <= 2 * each_end) {
    EXPECT_EQ(shown, all);
  } else {
    EXPECT_EQ(shown, all.substr(0, each_end) + "\n[... " +
                         std::to_string(all.size() - 2 * each_end) + " bytes left out ...]\n" +
                         all.substr(all.size() - each_end));
  }
}

TEST_PROPERTY(Suite, TwoNamesNeverShareAnOutcomeFile,
              (const std::string& a, const std::string& b)) {
  const Suite suite{.id = "s", .state_dir = "/state"};
  EXPECT_EQ(suite.outcome_file(a) == suite.outcome_file(b), a == b);
  EXPECT_EQ(suite.outcome_file(a).rfind('/'), std::string_view("/state/outcomes/s").size());
}

TEST_PROPERTY(Rerun, ANameSurvivesTheShellAndThePattern, (Choices & c), .cases = 30) {
  const std::string name = c.string(12, "a.'\"\\$ *[](){}|^+?\n;&\xC3\xA9");
  const std::string command = "printf %s " + shell_quote("^" + Pattern::escape(name) + "$");
  const Pattern pattern(os::run_capturing({{"sh", "-c", command}}).output);
  EXPECT_TRUE(pattern.matches(name));
  EXPECT_FALSE(pattern.matches(name + "a"));
}

}  // namespace
}  // namespace assay::detail
