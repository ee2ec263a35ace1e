#include <assay/fakes.hpp>
#include <assay/faults.hpp>
#include <assay/integration.hpp>
#include <assay/snapshot.hpp>
#include <csignal>
#include <fstream>
#include <iostream>

using namespace std::chrono_literals;
namespace fs = std::filesystem;

TEST(Good, HasItsOwnFolders) {
  for (const fs::path& folder : {fs::temp_directory_path(), fs::path(std::getenv("TEST_TMPDIR"))}) {
    EXPECT_THAT(folder.generic_string(), testing::HasSubstr("/assay-"));
    EXPECT_TRUE(fs::is_empty(folder));
  }
  std::ofstream(assay::temp_dir() / u8"\u00E9") << "left";
  std::ofstream(fs::temp_directory_path() / "left") << "behind";
  std::string word;
  std::ifstream(fs::path(u8"don n\u00E9es/\u00E9t\u00E9.txt")) >> word;
  EXPECT_EQ(word, "sun");
  EXPECT_TRUE(fs::exists(assay::package_dir() / "tool.t"));
}

TEST(Good, PassesArguments) {
  const std::vector<std::string> words = {"echo",   "a b",  "",          "\"q\"",
                                          "back\\", "\\\"", "%PATH% $x", "\xC3\xA9"};
  EXPECT_SNAPSHOT_FILE(assay::run_program("tool", words));
}

TEST(Good, FeedsAndWaits) {
  const std::string much(300'000, 'x');
  EXPECT_TRUE(assay::run_program({.program = "tool", .args = {"copy"}, .input = much})
                  .out.starts_with(much));
  assay::Process copier = assay::start_program("tool", {"copy"});
  copier.write("one\n");
  EXPECT_EQ(copier.read_line(), "one");
  EXPECT_EQ(copier.wait().status, 0);
  EXPECT_EQ(assay::run_program("tool", {"exit", "7"}).status, 7);
  EXPECT_EQ(assay::run_program("tool", {"crash"}).signal, SIGSEGV);
}

TEST(Bad, ProgramLimit) {
  assay::run_program({.program = "tool", .args = {"linger", "file"}, .timeout = 300ms});
}

TEST(Good, LeavesAProgram) {
  const char* file = std::getenv("LINGERING");
  static auto* const left =
      new assay::Process(assay::start_program("tool", {"linger", file != nullptr ? file : "file"}));
  left->wait_for_output("lingering");
}

TEST(Good, Redacts) {
  EXPECT_SNAPSHOT((assay::temp_dir() / "a" / "b.txt").make_preferred().string(), "[TMP]/a/b.txt");
}

TEST(Good, FakesTheConsole) {
  const assay::MemoryConsole console;
  const assay::ScriptedInput input("word rest");
  std::string word;
  std::cin >> word;
  std::cout << word << '\n';
  EXPECT_EQ(console.out(), "word\n");
}

TEST(Good, FindsAPort) { EXPECT_GT(assay::free_port(), 0); }

TEST(Hooked, Sweeps) {
  EXPECT_EQ(assay::sweep_allocations([] { delete new volatile int; }).faults, 1U);
}
