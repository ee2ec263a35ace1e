// The parts of supervision that need no process, and the outcome's stored form.
#include <gmock/gmock.h>

#include <assay/property.hpp>
#include <assay/snapshot.hpp>
#include <assay/test.hpp>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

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
  const Outcome outcome = builder.finish(zero + 7ms);
  ASSERT_EQ(outcome.status, Status::failed);
  EXPECT_EQ(outcome.failures.at(0).message, "timeout: exceeded 5 ms");
}

TEST(OutcomeBuilder, AFailureBeatsASkip) {
  OutcomeBuilder builder({}, zero, {});
  builder.write(Event::failure, to_binary(Failure{.message = "no"}));
  builder.write(Event::skip, "later");
  EXPECT_EQ(builder.finish(zero).status, Status::failed);
}

TEST(OutcomeBuilder, WhatFailedInEitherRunHasFailed) {
  const Outcome failed{.name = "A/x", .failures = {{.message = "first"}}};
  const Outcome passed{.name = "A/x", .status = Status::passed};
  for (const auto& [earlier, later] : {std::pair(failed, passed), std::pair(passed, failed)}) {
    const Outcome merged = merge_runs({.children = {earlier}}, {.children = {later}});
    ASSERT_EQ(merged.children.size(), 1U);
    EXPECT_EQ(merged.children[0].status, Status::failed);
    EXPECT_EQ(merged.children[0].failures.size(), 1U);
  }
}

TEST(OutcomeBuilder, ARowThatNeverRanFailsItsTable) {
  const Outcome passed{.status = Status::passed};
  EXPECT_EQ(with_rows(passed, {passed}, 1).status, Status::passed);
  EXPECT_EQ(with_rows(passed, {passed}, 2).status, Status::failed);
}

TEST(Journal, DropsWhatDoesNotFitAndSaysSo) {
  Journal journal;
  journal.write(Event::note, "kept");
  journal.write(Event::note, {journal.memory().data(), Journal::capacity});
  std::vector<std::string> read;
  journal.read([&](Event, Clock::time_point, std::string_view text) { read.emplace_back(text); },
               true);
  EXPECT_EQ(read, std::vector<std::string>{"kept"});
  EXPECT_TRUE(journal.overflowed());
}

TEST_EACH(Stack, ShortensAName, (const char* demangled, const char* shown),
          std::vector<std::pair<const char*, const char*>>{
              {"(anonymous namespace)::f(std::map<int, void (*)()>)", "f"},
              {"std::vector<int, std::allocator<int> >::at(unsigned long) const",
               "std::vector<...>::at"},
              {"f()::{lambda(int)#1}::operator()(int) const", "f::{lambda#1}::operator()"},
              {"operator<<(std::ostream&, A const&)", "operator<<"},
              {"A::operator->()", "A::operator->"}}) {
  EXPECT_EQ(short_function_name(demangled), shown);
}

TEST(Describe, StartsWithAPlaceThatEditorsMark) {
  EXPECT_SNAPSHOT(describe({.message = "summary\nmore",
                            .file = "/a/b.cpp",
                            .line = 3,
                            .expected = "1",
                            .actual = "2",
                            .stack = {"f at b.cpp:3"}}),
                  "/a/b.cpp:3: error: summary\n  more\n  expected: 1\n    actual: 2\n  stack:\n    "
                  "f at b.cpp:3\n");
}

/// Every field of format 1. This text must be read by all later versions.
constexpr std::string_view format_1 =
    R"({"format":1,"name":"A.B","module":"m","kind":"property","status":"failed","duration_ms":1.5,)"
    R"("seed":"7","peak_memory_bytes":4096,"notes":["n"],"failures":[{"kind":"snapshot",)"
    R"("message":"differs","file":"/a.cpp","line":2,"expected":"a","actual":"b","diff":"-a\n+b\n",)"
    R"("stack":["f"]}],"property":{"cases":3,"discarded":1,"shrinks":2,"labels":{"empty":1},)"
    R"("input":["0"],"regressions":[{"path":"r","content":"1\n"}]},"snapshots":[{"form":"inline",)"
    R"("state":"different","path":"a.cpp","line":2,"ordinal":1,"call":"c","source_hash":"h",)"
    R"("expected":"a","actual":{"hex":"ff00"}}],"children":[{"format":1,"name":"A.B/c","module":"m",)"
    R"("kind":"property","status":"skipped","skip_reason":"why","duration_ms":0.0,)"
    R"("peak_memory_bytes":0,"notes":[],"failures":[],"snapshots":[],"children":[]}],"suite":"s",)"
    R"("file":"/a.cpp","line":1,"output":"o","strays":["sleep"],"rerun":"ctest","started_ms":2.5,"job":1})";

TEST(OutcomeJson, Format1IsReadWhole) {
  const auto outcome = from_json<Outcome>(format_1);
  EXPECT_EQ(outcome.snapshots.at(0).actual, std::string("\xFF\0", 2));
  EXPECT_EQ(to_json(from_binary<Outcome>(to_binary(outcome))), format_1);
}

TEST(OutcomeJson, WhatIsWrongIsNamed) {
  const auto refuses = [](std::string_view text, const char* reason) {
    EXPECT_THAT([&] { from_json<Outcome>(text); }, ThrowsMessage<Error>(HasSubstr(reason)));
  };
  refuses(R"({"format":2})", "format 2");
  refuses(R"({"failures":[{"line":"3"}]})", "/failures/0/line should be a whole number");
  refuses(R"({"status":"green"})", "one of passed, failed");
  refuses("{", "not JSON");
}

TEST(OutcomeJson, OneWithNoStatusHasNotPassed) {
  EXPECT_EQ(from_json<Outcome>("{}").status, Status::failed);
}

std::string any_bytes(Choices& c) {
  const auto bytes = c.bytes(40);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST_PROPERTY(OutcomeJson, KeepsAnyBytesOfASnapshot, (const std::string& bytes),
              .generator = any_bytes) {
  const Outcome outcome{.snapshots = {{.actual = bytes}}, .output = bytes};
  const std::string json = to_json(outcome);
  EXPECT_TRUE(is_utf8(json));
  EXPECT_EQ(from_json<Outcome>(json).snapshots.at(0).actual, bytes);
}

TEST_PROPERTY(OutcomeBuilder, NoEventsMakeAFailurePass, (Choices & c)) {
  OutcomeBuilder builder({}, zero, {});
  const auto noise = [&] {
    for (int left = c.integer(0, 6); left > 0; --left) {
      const auto event = static_cast<Event>(c.integer(0, static_cast<int>(Event::not_warm)));
      builder.write(event, event == Event::enter ? to_binary(Place{"child"}) : any_bytes(c));
    }
  };
  noise();
  builder.write(Event::failure, to_binary(Failure()));
  noise();
  EXPECT_EQ(builder.finish(Clock::now()).status, Status::failed);
}

TEST_PROPERTY(KeptOutput, HasBothEndsOfAnyStream, (const std::vector<std::string>& pieces)) {
  constexpr std::size_t each_end = 8;
  KeptOutput kept(each_end);
  for (const std::string& piece : pieces) kept.add(piece);
  const std::string all = join(pieces, "");
  const std::string shown = kept.head() + kept.rest();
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
