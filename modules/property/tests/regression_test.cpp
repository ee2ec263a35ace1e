// Saving failures, and replaying them.
#include "engine.hpp"

namespace engine_tests {
namespace {

TEST_F(Engine, AFailureIsSavedAndReplayedFirst) {
  const auto below = [&](int limit) {
    return run(PROPERTY((int n), { EXPECT_LT(n, limit); }, .generator = to_1000));
  };
  const Outcome found = below(500);
  const std::string saved =
      "# assay regression, format 1\n# in test: Engine.AFailureIsSavedAndReplayedFirst\n"
      "# input: 500\n500\n";
  EXPECT_EQ(os::read_file(file()), saved);
  EXPECT_EQ(found.property->regressions.at(0).content, saved);

  const Outcome replayed = below(500);
  EXPECT_EQ(replayed.property->cases, 0);
  EXPECT_THAT(message(replayed),
              HasSubstr("The regression regressions/m/some-name failed:\n  n = 500"));

  const Outcome other = below(700);
  const std::string beside = other.property->regressions.at(1).path;
  EXPECT_THAT(beside, testing::StartsWith("regressions/m/some-name@"));
  EXPECT_THAT(os::read_file(package_ + "/" + beside), testing::EndsWith("\n700\n"));
  EXPECT_EQ(os::read_file(file()), saved);
}

TEST_F(Engine, AReplayThatGivesAnotherInputSaysSo) {
  os::write_atomically(file(), "# input: 1\n5\n");
  const auto says_so = HasSubstr("saved as: 1\n  it gives: 5");
  EXPECT_THAT(run(PROPERTY((unsigned), {})).property->notices, says_so);
  EXPECT_THAT(message(run(PROPERTY((unsigned n), { EXPECT_NE(n, 5U); }))), says_so);
  os::write_atomically(file(), "\xEF\xBB\xBF# input: 5\r\n\r\n 5 \r\n");
  EXPECT_EQ(run(PROPERTY((unsigned), {})).property->notices, "");
}

TEST_F(Engine, ARegressionWithNoDrawsSaysSo) {
  for (const char* text : {"", "# assay regression, format 1\n# input: 5\n"}) {
    os::write_atomically(file(), text);
    const Outcome outcome = run(PROPERTY((unsigned), {}));
    EXPECT_EQ(outcome.status, Status::passed);
    EXPECT_THAT(outcome.property->notices, HasSubstr("regressions/m/some-name has no draws"));
  }
}

TEST_F(Engine, AMalformedRegressionIsAnErrorAtItsLine) {
  for (const char* bad : {"-1", "1 2", "18446744073709551616", "# assay regression, format 2"}) {
    os::write_atomically(file(), std::string("1\n\n") + bad);
    const Outcome outcome = run(PROPERTY((int), {}));
    EXPECT_THAT(message(outcome), testing::StartsWith(file() + ":3: "));
    EXPECT_NE(outcome.failures.at(0).file, file()) << "The place would be printed twice.";
  }
}

TEST_F(Engine, ARegressionSavedInAnotherFormNamesTheCause) {
  const auto problem_in = [&](const std::string& text) {
    os::write_atomically(file(), text);
    return message(run(PROPERTY((int), {})));
  };
  EXPECT_THAT(problem_in("# input: 5\r5\r"), HasSubstr("lone carriage return"));
  EXPECT_THAT(problem_in(std::string("#\0\n\0", 4)), HasSubstr("UTF-16"));
  EXPECT_THAT(problem_in("# assay regression, format 1 x\n"), HasSubstr("is no number"));
}

TEST_F(Engine, AReadOnlyPackageLosesTheFileButNotTheReport) {
  package_ = "/usr";
  const Outcome outcome = run([&] {
    if (getuid() == 0) {
      ASSERT_EQ(seteuid(65534), 0);
    }
    PROPERTY((int n), { EXPECT_LT(n, 500); }, .generator = to_1000)();
  });
  EXPECT_THAT(input(outcome), ElementsAre("500"));
  EXPECT_THAT(message(outcome), HasSubstr("Not saved: "));
}

TEST_F(Engine, AHugeCaseIsReportedBrieflyAndNotSaved) {
  const Outcome outcome = run(PROPERTY((Choices & c),
                                       {
                                         for (int draw = 0; draw < 1'100'000; ++draw) c.boolean();
                                         FAIL();
                                       },
                                       .shrinks = 0));
  EXPECT_THAT(message(outcome), HasSubstr("Not saved: its "));
  EXPECT_LT(message(outcome).size(), 10'000U);
  EXPECT_LT(input(outcome).size(), 1000U);
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, ZerosPastTheLastDrawThatCountsAreAccepted) {
  std::string text;
  for (int draw = 0; draw < 1'100'000; ++draw) text += "0\n";
  os::write_atomically(file(), text);
  EXPECT_EQ(run(PROPERTY((unsigned), {})).status, Status::passed);
}

TEST_F(Engine, AChangedInputIsSentToExamplesOnlyIfOneCanHoldIt) {
  os::write_atomically(file(), "# input: 1\n5\n");
  EXPECT_THAT(run(PROPERTY((unsigned), {})).property->notices, HasSubstr(".examples"));
  EXPECT_THAT(run(PROPERTY((Choices & c), { c.draw<unsigned>(); })).property->notices,
              HasSubstr("write a TEST"));
}

TEST_F(Engine, TrialsOfOneNameInTwoTestsReplayOnlyTheirOwnRegressions) {
  const auto first_case = [&](const char* test, int limit) {
    name_ = test;
    const std::size_t before = log_.all().size();
    run([&] {
      const auto body = [&](int n) {
        log_.add(n);
        EXPECT_LT(n, limit);
      };
      static_cast<void>(assay::run({assay::property("p", to_1000, body)}));
    });
    return log_.all().at(before);
  };
  first_case("Typed/0.Holds", 555);
  EXPECT_NE(first_case("Typed/1.Holds", 777), 555);
  EXPECT_EQ(first_case("Typed/1.Holds", 777), 777);
  EXPECT_EQ(first_case("Typed/0.Holds", 555), 555);
  os::write_atomically(file("p"), "# assay regression, format 1\n# input: 123\n123\n");
  EXPECT_EQ(first_case("Typed/1.Holds", 777), 123);
}

}  // namespace
}  // namespace engine_tests
