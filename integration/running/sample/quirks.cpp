// Tests that know nothing of Assay, in the shapes that other runners get wrong.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "quirk.hpp"

#include "temp_folder.hpp"

/// How GoogleTest's own tests take a failure back.
class testing::internal::TestResultAccessor {
 public:
  static void erase_failures() {
    const TestInfo* test = UnitTest::GetInstance()->current_test_info();
    const_cast<TestResult*>(test->result())->ClearTestPartResults();
  }
};

namespace {

struct Environment : testing::Environment {
  void SetUp() override {
    if (has_quirk("skip_all")) GTEST_SKIP() << "no database";
    ASSERT_FALSE(has_quirk("set_up_fails"));
  }
  void TearDown() override { EXPECT_FALSE(has_quirk("tear_down_fails")); }
};

/// Stands in the printer's place, and owns a folder for the length of the program.
struct OwnPrinter : testing::EmptyTestEventListener {
  std::string folder = "of-listener";
  void OnTestProgramStart(const testing::UnitTest& /*unit*/) override {
    mkdir(folder.c_str(), 0700);
  }
  void OnTestProgramEnd(const testing::UnitTest& /*unit*/) override { rmdir(folder.c_str()); }
};

/// GoogleTest's recipe for an ASSERT or a skip that leaves the whole test, not just its function.
struct Thrower : testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.fatally_failed() || result.skipped()) throw testing::AssertionException(result);
  }
};

struct Statics {
  std::string database = temp_folder() + "/db";
  std::string file = temp_folder() + "/of-statics";
  int descriptor = -1;
  int* shared = nullptr;
  bool has_tested = false;

  Statics() {
    if (has_quirk("skip_all") || has_quirk("set_up_fails") || has_quirk("tear_down_fails")) {
      testing::AddGlobalTestEnvironment(new Environment());
    }
    auto& listeners = testing::UnitTest::GetInstance()->listeners();
    if (has_quirk("own_printer")) {
      delete listeners.Release(listeners.default_result_printer());
      listeners.Append(new OwnPrinter());
    }
    if (has_quirk("listener_throws") || has_quirk("listener_skips"))
      listeners.Append(new Thrower());
    if (has_quirk("prints")) std::printf("Fake.\n  Test\nno line end");
    if (has_quirk("thread")) std::thread(pause).detach();
    if (has_quirk("child") && fork() == 0) _exit(pause());
    if (has_quirk("descriptor")) descriptor = open("/proc/self/exe", O_RDONLY);
    if (has_quirk("file")) close(creat(file.c_str(), 0600));
    if (has_quirk("mapping")) {
      shared = static_cast<int*>(
          mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    }
  }
  ~Statics() {
    if (has_tested && has_quirk("fails_at_exit")) _exit(23);
  }
} statics;

TEST(Plain, Test) {
  if (has_quirk("test_exits")) std::exit(0);
  statics.has_tested = true;
  EXPECT_FALSE(has_quirk("main_hides_failure"));
  ASSERT_FALSE(has_quirk("listener_throws"));
  if (has_quirk("listener_skips")) GTEST_SKIP();
  if (has_quirk("test_restarts") && unsetenv("QUIRK") == 0) {
    execl("/proc/self/exe", "again", "--gtest_filter=Plain.Test", nullptr);
  }
}

/// Wherever a program's own code can look, GoogleTest's registry is whole.
void expect_whole_registry() {
  const testing::UnitTest& unit = *testing::UnitTest::GetInstance();
  EXPECT_GT(unit.total_test_count(), 30);
  EXPECT_EQ(unit.disabled_test_count(), 1);
  EXPECT_EQ(unit.test_to_run_count(), 1);
}
struct Registry : testing::Test {
  static void SetUpTestSuite() { expect_whole_registry(); }
  static void TearDownTestSuite() { expect_whole_registry(); }
};
TEST_F(Registry, IsWholeAroundASuite) {}
TEST(RegistryAlone, IsWholeInATest) { expect_whole_registry(); }

TEST(Waits, HalfASecond) { usleep(500'000); }

/// Each of these passes only if no other has used what the statics made.
void use_statics() {
  // The kernel gives each exec these bytes, and a fork has its parent's.
  std::printf("statics=%lu\nprocess=%d\n", *reinterpret_cast<unsigned long*>(getauxval(AT_RANDOM)),
              getpid());
  EXPECT_FALSE(std::exchange(statics.has_tested, true));
  EXPECT_EQ(mkdir(statics.database.c_str(), 0700), 0);
  usleep(10'000);
  EXPECT_EQ(access(statics.database.c_str(), F_OK), 0);
  if (has_quirk("descriptor")) EXPECT_EQ(lseek(statics.descriptor, 1, SEEK_CUR), 1);
  if (has_quirk("mapping")) EXPECT_EQ(++*statics.shared, 1);
  if (has_quirk("file")) EXPECT_EQ(unlink(statics.file.c_str()), 0);
  if (has_quirk("own_printer")) EXPECT_EQ(access("of-listener", F_OK), 0);
  if (has_quirk("owns_folder")) EXPECT_EQ(access((temp_folder() + "/of-main").c_str(), F_OK), 0);
}
TEST(Warm, A) { use_statics(); }
TEST(Warm, B) { use_statics(); }
TEST(Warm, C) { use_statics(); }
TEST(Warm, D) { use_statics(); }

/// Where init is the parent of an orphan, one that has ended soon ceases to exist.
void wait_for_an_orphan() {
  const int child = fork();
  if (child == 0) _exit(setsid() < 0 || fork() < 0);
  waitpid(child, nullptr, 0);
  for (int tries = 0; tries < 1000 && kill(-child, 0) == 0; ++tries) usleep(10'000);
  EXPECT_NE(kill(-child, 0), 0);
}
TEST(Orphan, Vanishes) { wait_for_an_orphan(); }
TEST(Orphan, VanishesAgain) { wait_for_an_orphan(); }

struct BadSetUp : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no server"; }
};
TEST_F(BadSetUp, Test) {}

struct BadTearDown : testing::Test {
  static void TearDownTestSuite() { FAIL() << "cannot stop the server"; }
};
TEST_F(BadTearDown, Test) {}

struct GoodSetUp : testing::Test {
  static inline int set_ups = 0;
  static void SetUpTestSuite() { ++set_ups; }
};
TEST_F(GoodSetUp, First) { EXPECT_EQ(set_ups, 1); }
TEST_F(GoodSetUp, Second) { EXPECT_EQ(set_ups, 1); }

template <class T>
struct DISABLED_T : testing::Test {};
TYPED_TEST_SUITE_P(DISABLED_T);
TYPED_TEST_P(DISABLED_T, Test) { FAIL(); }
REGISTER_TYPED_TEST_SUITE_P(DISABLED_T, Test);
INSTANTIATE_TYPED_TEST_SUITE_P(My, DISABLED_T, int);

struct Point {
  int x, y;
};
struct Points : testing::TestWithParam<Point> {};
TEST_P(Points, AreOnTheDiagonal) { EXPECT_EQ(GetParam().x, GetParam().y); }
INSTANTIATE_TEST_SUITE_P(Two, Points, testing::Values(Point{1, 1}, Point{1, 2}));

TEST(Leftovers, AreMade) { EXPECT_EQ(mkdir((temp_folder() + "/left").c_str(), 0700), 0); }
TEST(Leftovers, AreNeeded) { EXPECT_EQ(access((temp_folder() + "/left").c_str(), F_OK), 0); }

TEST(Erases, ItsFailure) {
  ADD_FAILURE();
  testing::internal::TestResultAccessor::erase_failures();
}
TEST(Erases, ItsFailureAndFailsAtExit) {
  ADD_FAILURE();
  testing::internal::TestResultAccessor::erase_failures();
  std::atexit([] { _exit(5); });
}

TEST(DeathTest, Fast) { EXPECT_DEATH((std::fputs("bye", stderr), std::abort()), "bye"); }
TEST(DeathTest, Threadsafe) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  ASSERT_EQ(chdir("/"), 0);
  EXPECT_EXIT(std::exit(4), testing::ExitedWithCode(4), "");
  EXPECT_EXIT(raise(SIGABRT), testing::KilledBySignal(SIGABRT), "");
}
TEST(DeathTest, Survives) { EXPECT_DEATH((void)0, ""); }

struct Named : testing::Test {
  void TestBody() override {
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::printf("ran=%s\n", name.c_str());
    EXPECT_NE(name, "a+b");
  }
};
const bool registered = [] {
  for (const std::string& name :
       std::vector<std::string>{"a+b", "a-b", "a:b", "a*b", "a?b", "a;b", "a[b", "a]=]b", "a\"b",
                                "a\\b", "${x}", "a b", "größe", "a/../b", std::string(300, 'n')}) {
    testing::RegisterTest("Named", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          []() -> Named* { return new Named(); });
  }
  return true;
}();

}  // namespace

// A warm start looks among the statics for GoogleTest's vector of arguments. These pairs look like
// one, for each likely count, but end in memory that is not there.
char* decoys[8][3] = {{reinterpret_cast<char*>(1)}};
const bool has_decoys = [] {
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  munmap(pages + page, page);
  pages[0] = 1;
  for (std::size_t count = 1; count < std::size(decoys); ++count) {
    decoys[count][0] = pages + page - sizeof(void*);
    decoys[count][1] = decoys[count][2] = decoys[count][0] + count * sizeof(std::string);
  }
  return true;
}();
