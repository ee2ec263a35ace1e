#include <gmock/gmock.h>

#include <assay/property.hpp>
#include <assay/snapshot.hpp>

#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/outcome/describe.hpp"
#include "error_text.hpp"

namespace assay::detail {
namespace {

using testing::HasSubstr;

TEST(Combining, WhatFailedInEitherRunHasFailed) {
  const Outcome failed{.name = "A/x", .failures = {{.message = "first"}}};
  const Outcome passed{.name = "A/x", .status = Status::passed};
  for (const auto& [earlier, later] : {std::pair(failed, passed), std::pair(passed, failed)}) {
    const Outcome merged = merge_runs({.children = {earlier}}, {.children = {later}});
    ASSERT_EQ(merged.children.size(), 1U);
    EXPECT_EQ(merged.children[0].status, Status::failed);
    EXPECT_EQ(merged.children[0].failures.size(), 1U);
  }
}

TEST(Combining, ARowThatNeverRanFailsItsTable) {
  const Outcome passed{.status = Status::passed};
  EXPECT_EQ(with_rows(passed, {passed}, 1).status, Status::passed);
  EXPECT_EQ(with_rows(passed, {passed}, 2).status, Status::failed);
}

TEST(Combining, ALatePassIsFlakyAndALateSkipIsNoPass) {
  const Outcome failed{.status = Status::failed};
  EXPECT_EQ(with_attempts({.status = Status::passed}, {failed}).status, Status::flaky);
  EXPECT_EQ(with_attempts({.status = Status::skipped}, {failed}).status, Status::failed);
  EXPECT_EQ(with_attempts({.status = Status::stale}, {failed}).status, Status::failed);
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

TEST(Describe, LeavesOutSnapshotsThatLookTheSame) {
  EXPECT_EQ(describe({.kind = FailureKind::snapshot,
                      .message = "line ends",
                      .expected = "a\r\n",
                      .actual = "a\n"}),
            "error: line ends\n");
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
    EXPECT_THAT(error_text([&] { from_json<Outcome>(text); }), HasSubstr(reason));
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

}  // namespace
}  // namespace assay::detail
