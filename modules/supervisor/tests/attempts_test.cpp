// What becomes of a test whose process ends in one of its parts. No process is started here.
#include "assay/supervisor/attempts.hpp"

#include <gmock/gmock.h>

#include <assay/property.hpp>

#include "assay/outcome/archive.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/replaced_stream.hpp"

namespace assay::detail {
namespace {

/// The events of one process of a test.
struct Process : OutcomeBuilder {
  Process() : OutcomeBuilder({.name = "A.B"}, Clock::now(), {}) { write(Event::started); }
  void enter(const std::string& path, bool is_apart) {
    write(Event::enter, to_binary(PartStart{{path}, path, is_apart}));
  }
  Attempt crash(FailureKind kind = FailureKind::crash) {
    fail({kind, "boom"});
    return finish(Clock::now());
  }
  Attempt recall(const EndedPart& part, bool is_apart) {
    enter(part.path, is_apart);
    write(Event::recalled, to_binary(part));
    write(Event::leave);
    return finish(Clock::now());
  }
};

Attempt crash_in(const std::string& path, bool is_apart, FailureKind kind = FailureKind::crash) {
  Process process;
  process.enter(path, is_apart);
  return process.crash(kind);
}

struct SecondRun : testing::Test {
  Attempts attempts;
  Request request;
};

TEST_F(SecondRun, ACrashOutsideAnyPartIsFinal) {
  EXPECT_FALSE(attempts.add(Process().crash(), request));
  EXPECT_EQ(std::move(attempts).outcome().status, Status::failed);
}

TEST_F(SecondRun, ASubtestsCrashFailsTheTestOnce) {
  ASSERT_TRUE(attempts.add(crash_in("sub", false), request));
  EXPECT_FALSE(attempts.add(Process().recall(request.ended.at(0), false), request));
  const Outcome outcome = std::move(attempts).outcome();
  EXPECT_EQ(outcome.status, Status::failed);
  ASSERT_EQ(outcome.children.size(), 1U);
  EXPECT_EQ(outcome.children[0].failures.size(), 1U);
}

TEST_F(SecondRun, ACrashThatTheTestsCodeIsToldOfIsItsToJudge) {
  ASSERT_TRUE(attempts.add(crash_in("//0", true), request));
  EXPECT_EQ(request.ended.at(0).outcome.failures.at(0).message, "boom");
  EXPECT_FALSE(attempts.add(Process().recall(request.ended[0], true), request));
  EXPECT_EQ(std::move(attempts).outcome().status, Status::passed);
}

TEST_F(SecondRun, ACrashThatTheNextProcessNeverComesToFailsTheTest) {
  ASSERT_TRUE(attempts.add(crash_in("//0", true), request));
  EXPECT_FALSE(attempts.add(Process().finish(Clock::now()), request));
  const Outcome outcome = std::move(attempts).outcome();
  EXPECT_EQ(outcome.status, Status::failed);
  EXPECT_EQ(outcome.failures.at(0).message, "boom");
}

TEST_F(SecondRun, TheMemoryLimitFailsTheTestFromAnyPart) {
  EXPECT_FALSE(attempts.add(crash_in("//0", true, FailureKind::memory), request));
  EXPECT_EQ(std::move(attempts).outcome().status, Status::failed);
}

TEST_F(SecondRun, ATestThatKeepsCrashingRunsALimitedNumberOfTimes) {
  std::size_t runs = 1;
  while (attempts.add(crash_in(std::to_string(runs), true), request)) ++runs;
  EXPECT_EQ(runs, Attempts::most_ended_parts + 1);
  EXPECT_EQ(std::move(attempts).outcome().status, Status::failed);
}

TEST_F(SecondRun, AProcessThatIsBeingEndedGetsNoFurther) {
  Process process;
  process.enter("//0", true);
  process.write(Event::last_words, "6\n");
  process.write(Event::leave);
  process.write(Event::finished);
  EXPECT_FALSE(process.finished);
  EXPECT_EQ(process.crash().fatal_part.value().path, "//0");
}

TEST(Slate, OutlivesAResetAndLeavesEventsTheirOwnRoom) {
  Journal journal;
  EXPECT_EQ(journal.slate_start(), "");
  std::string_view("kept").copy(journal.slate(), 4);
  journal.write(Event::note, std::string(Journal::capacity - Journal::slate_capacity, 'x'));
  EXPECT_TRUE(journal.overflowed());
  EXPECT_EQ(journal.slate_start(), "kept");
  journal.reset();
  EXPECT_EQ(std::string_view(journal.slate()), "kept");
}

TEST_PROPERTY(OutputMarks, TakeOutJustWhatWasDropped, (Choices & c)) {
  OutputPipe pipe(Relay::nothing);
  std::string wanted;
  {
    const os::ReplacedStream output(os::standard_output, os::Descriptor(dup(pipe.write_end())));
    const auto print = [&] {
      std::string text = std::string(c.integer(0U, 600U), '.') +
                         c.choose(std::vector<std::string>{"", {'\0'}, {'\0', '\x1b', 'a'}});
      os::write_all(os::standard_output, text);
      if (c.boolean()) pipe.pump();
      return text;
    };
    for (int rounds = c.integer(0, 5); rounds > 0; --rounds) {
      wanted += print();
      mark_output(OutputMark::hold, pipe.id());
      const std::string held = print();
      const bool keeps = c.boolean();
      mark_output(keeps ? OutputMark::release : OutputMark::drop, pipe.id());
      if (keeps) wanted += held;
    }
    wanted += print();
  }
  EXPECT_EQ(pipe.take(), wanted);
}

}  // namespace
}  // namespace assay::detail
