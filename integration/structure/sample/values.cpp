// Tests as values, the runner seams, Scratch and the three assertions.
#include <unistd.h>

#include <assay/assay.hpp>
#include <cmath>
#include <csignal>
#include <fstream>
#include <map>
#include <unordered_map>

using namespace std::chrono_literals;
using assay::suite;
using assay::test;
using testing::ElementsAre;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

void nothing() {}

void nap() { usleep(300'000); }

/// "name" for each test that passed, and "!name" for the rest.
std::vector<std::string> verdicts(const assay::Report& report) {
  std::vector<std::string> all;
  for (const auto& trial : report.trials) all.push_back((trial.passed ? "" : "!") + trial.name);
  return all;
}

/// How many failures `body` has.
std::size_t failures_in(const std::function<void()>& body) {
  return assay::run({test("checked", body)}).failures.size();
}

std::string read(const fs::path& file) {
  std::ifstream in(file);
  return {std::istreambuf_iterator<char>(in), {}};
}

thread_local int allocations = 0;

struct Unprintable {};
struct LookAlike {
  bool ok;
  bool has_value() const { return ok; }
  Unprintable value() const { return {}; }
  Unprintable error() const { return {}; }
};

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size + 1);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

ASSAY_REGISTER(suite("registered", {test("passes", nothing), test("fails", [] { FAIL(); }),
                                    suite("inner", {test("skips", [] { GTEST_SKIP(); })})}));
ASSAY_REGISTER(suite("Ends", {assay::with_timeout(100ms, test("registered", [] { pause(); }))}));

TEST(Values, BuildingRunsNothingAndACopyEqualsItsOriginal) {
  const assay::Trial one = suite("s", {test("t", [] { std::abort(); })});
  const assay::Trial copy = one;
  const assay::Trial rebuilt = suite("s", {test("t", [] { std::abort(); })});
  EXPECT_TRUE(copy == one);
  EXPECT_FALSE(rebuilt == one);
  EXPECT_FALSE(assay::with_timeout(1s, one) == one);
  EXPECT_EQ((std::map<assay::Trial, int>{{one, 1}, {copy, 2}, {rebuilt, 3}}).size(), 2U);
  EXPECT_EQ((std::unordered_map<assay::Trial, int>{{one, 1}, {copy, 2}, {rebuilt, 3}}).size(), 2U);
}

TEST(Values, RunGoesOnInOrderAndFailsNothingAroundIt) {
  const auto failing = [] { ADD_FAILURE_AT("/somewhere/else.cpp", 7) << "the message"; };
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const assay::Report report = assay::run(
      {suite("a", {test("fails", failing), suite("b", {test("naps", nap)}), suite("empty", {})}),
       test("throws", [] { throw 1; }), test("crashes", [] { std::raise(SIGABRT); }),
       test("exits", [] { std::exit(0); }), test("skips", [] { GTEST_SKIP(); }),
       test("last", nothing)});
  const std::string printed = testing::internal::GetCapturedStdout();
  EXPECT_EQ(printed + testing::internal::GetCapturedStderr(), "");

  EXPECT_THAT(verdicts(report), ElementsAre("!a/fails", "a/b/naps", "!throws", "!crashes", "!exits",
                                            "!skips", "last"));
  EXPECT_EQ(std::tie(report.passed, report.failed, report.skipped), std::tuple(2, 4, 1));
  EXPECT_GE(report.trials.at(1).duration_ms, 300);
  EXPECT_GE(report.duration_ms, 300);
  ASSERT_EQ(report.failures.size(), 4U);
  EXPECT_EQ(report.failures[0].name, "a/fails");
  EXPECT_THAT(report.failures[0].message, HasSubstr("the message"));
  EXPECT_EQ(report.failures[0].position, "/somewhere/else.cpp:7");
  EXPECT_THAT(report.failures[1].position, HasSubstr("values.cpp:"));
}

TEST(Values, RunChangesTheCallersMemory) {
  std::string order;
  const auto adds = [&](char letter) {
    return test({letter}, [&order, letter] { order += letter; });
  };
  EXPECT_EQ(assay::run({suite("s", {adds('a'), adds('b')}), adds('c')}).passed, 3);
  EXPECT_EQ(order, "abc");
}

TEST(Values, ALimitIsForEachTestAndTheInnerOneWins) {
  const assay::Trial limited = assay::with_timeout(
      100ms, suite("s", {test("slow", nap), assay::with_timeout(30s, test("allowed", nap)),
                         assay::with_timeout(0s, test("unlimited", nap))}));
  const assay::Report report = assay::run({limited});
  EXPECT_THAT(verdicts(report), ElementsAre("!s/slow", "s/allowed", "s/unlimited"));
  EXPECT_THAT(report.failures.at(0).message, HasSubstr("timeout: exceeded 100 ms"));
}

TEST(Values, ACaseCountIsForEachTestAndTheInnerOneWins) {
  const fs::path log = assay::temp_dir() / "cases";
  const auto logging = [&](const char* name) {
    return assay::property(name, [=](int) { std::ofstream(log, std::ios::app) << name; });
  };
  const assay::Trial all = assay::with_cases(
      3, suite("s", {logging("a"), assay::with_cases(2, logging("b")), logging("c")}));
  EXPECT_EQ(assay::run({all}).passed, 3);
  EXPECT_EQ(read(log), "aaabbccc");
}

TEST(Values, EachGeneratedCaseHasANewFolder) {
  const assay::Trial cases = assay::property("p", [](int) {
    EXPECT_TRUE(is_empty(assay::temp_dir()));
    std::ofstream(assay::temp_dir() / "file") << "x";
  });
  EXPECT_EQ(assay::run({assay::with_cases(5, cases)}).passed, 1);
}

TEST_PROPERTY(Values, ASkipSkipsAWholeProperty, (int)) {
  static int cases = 0;
  ASSERT_EQ(++cases, 1);
  GTEST_SKIP();
}

TEST(Seams, AnInstalledTestRunnerIsAskedWhileItLives) {
  struct Recorder : assay::TestRunner {
    void report_limit(std::chrono::milliseconds limit) override { limits.push_back(limit); }
    std::optional<bool> check_snapshot(const std::string&, std::string_view actual) override {
      snapshot = actual;
      return true;
    }
    fs::path temp_dir() override { return "/chosen"; }
    std::vector<std::chrono::milliseconds> limits;
    std::string snapshot;
  } recorder;
  {
    const assay::ScopedTestRunner installed(recorder);
    assay::set_timeout(30s);
    EXPECT_EQ(assay::temp_dir(), "/chosen");
    EXPECT_SNAPSHOT("actual", "not compared");
  }
  assay::set_timeout(40s);
  EXPECT_NE(assay::temp_dir(), "/chosen");
  EXPECT_THAT(recorder.limits, ElementsAre(30s));
  EXPECT_EQ(recorder.snapshot, "actual");
}

class Choosy : public testing::Environment, public assay::TestRunner {
  bool choose_row(std::size_t, const std::string& name) override { return name != "declined"; }
  void SetUp() override { installed_.emplace(*this); }
  void TearDown() override { installed_.reset(); }
  std::optional<assay::ScopedTestRunner> installed_;
};
testing::Environment* const choosy = testing::AddGlobalTestEnvironment(new Choosy);

TEST_EACH(Seams, ARunnerChoosesRows, (bool chosen),
          std::vector{assay::named("declined", false), assay::named("chosen", true)}) {
  EXPECT_TRUE(chosen);
}

TEST(Seams, AnInstalledPropertyRunnerSeesCasesDrawsAndTheInput) {
  struct Recorder : assay::PropertyRunner {
    void start_case(Source) override { std::ofstream(log, std::ios::app) << "case "; }
    void record_draw(std::uint64_t) override { std::ofstream(log, std::ios::app) << "draw "; }
    void show_input(std::string_view value) override { std::ofstream(log, std::ios::app) << value; }
    fs::path log = assay::temp_dir() / "log";
  } recorder;
  const assay::ScopedPropertyRunner installed(recorder);
  EXPECT_EQ(assay::run({assay::property("p", [](unsigned n) { EXPECT_LT(n, 42U); })}).failed, 1);
  EXPECT_THAT(read(recorder.log), testing::AllOf(HasSubstr("case draw "), HasSubstr("42")));
}

TEST(Scratch, OwnsAFolderAndRefusesNamesThatLeaveIt) {
  fs::path folder;
  {
    const assay::Scratch scratch;
    folder = scratch.path();
    EXPECT_TRUE(folder.is_absolute() && is_empty(folder));
    EXPECT_NE(folder, assay::Scratch().path());
    EXPECT_EQ(scratch.file("a/b..c"), folder / "a/b..c");
    for (const char* name : {"..", "../x", "a/../../x", "/etc/passwd"}) {
      EXPECT_ANY_THROW(scratch.file(name)) << name;
    }
  }
  EXPECT_FALSE(exists(folder));
}

TEST(Scratch, RemovalFollowsNoSymlinkAndCopesWithReadOnlyFolders) {
  const auto as_another_user = [] {
    constexpr uid_t nobody = 65534;
    if (getuid() == 0 && (setuid(nobody) != 0 || setenv("TMPDIR", "/tmp", 1) != 0)) return false;
    const assay::Scratch outside;
    std::ofstream(outside.file("precious")) << "x";
    assay::Scratch scratch;
    const fs::path folder = scratch.path();
    create_directories(folder / "locked/inner");
    create_directory_symlink(outside.path(), folder / "locked/link");
    permissions(folder / "locked", fs::perms::none);
    scratch.cleanup();
    return !exists(folder) && exists(outside.file("precious"));
  };
  EXPECT_EXIT(_exit(as_another_user() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Assertions, HoldWithoutAllocating) {
  const std::optional<Unprintable> some = Unprintable{};
  const auto broken = std::make_error_code(std::errc::io_error);
  const int before = allocations;
  EXPECT_CLOSE(1.0, 1.25, 0.25);
  ASSERT_CLOSE(1.0F, 0.5, 1);
  EXPECT_CLOSE(INFINITY, INFINITY, 0.0);
  EXPECT_IS_OK(some);
  ASSERT_IS_OK(std::error_code());
  EXPECT_IS_OK(LookAlike{true});
  EXPECT_IS_ERR(std::optional<int>());
  ASSERT_IS_ERR(broken);
  EXPECT_IS_ERR(LookAlike{false});
  EXPECT_EQ(allocations - before, 0);
}

TEST(Assertions, EachRefusesWhatItShould) {
  EXPECT_EQ(failures_in([] {
              EXPECT_CLOSE(1.0, 1.5, 0.25);
              EXPECT_CLOSE(NAN, NAN, INFINITY);
              EXPECT_CLOSE(1.0, NAN, 1.0);
              EXPECT_CLOSE(1.0, 1.0, NAN);
              EXPECT_CLOSE(INFINITY, -INFINITY, 1.0);
              EXPECT_IS_OK(std::optional<Unprintable>());
              EXPECT_IS_OK(std::make_error_code(std::errc::io_error));
              EXPECT_IS_OK(LookAlike{false});
              EXPECT_IS_ERR(std::optional(0));
              EXPECT_IS_ERR(std::error_code());
              ASSERT_IS_ERR(LookAlike{true}) << "fatal";
              ADD_FAILURE() << "not reached";
            }),
            11U);
}

TEST(Assertions, EvaluateTheirArgumentsOnce) {
  int calls = 0;
  EXPECT_CLOSE(++calls, 1.0, 0.0);
  EXPECT_IS_OK(std::optional(++calls));
  EXPECT_EQ(calls, 2);
}
