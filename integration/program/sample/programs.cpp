#include <unistd.h>

#include <assay/integration.hpp>
#include <csignal>
#include <fstream>

using namespace std::chrono_literals;

TEST(Good, RunsEveryExecutableOfThePackage) {
  EXPECT_EQ(assay::run_program("greeter", {"you"}).out, "hello, you\n");
  EXPECT_EQ(assay::run_program("latecomer").out, "hello, world\n");
}

TEST(Good, RunsTasks) {
  EXPECT_EQ(assay::run_program("bracket", {"more"}).out, "[a b][c;d][greet][${e}][more]");
  EXPECT_EQ(assay::start_program("greet-team").wait().out, "hello, team\n");
}

TEST(Good, HasItsOwnCopyOfTheData) {
  EXPECT_EQ(assay::run_on_path("ls", {"-A"}).out, "a note.txt\nfixtures\n");
  EXPECT_EQ(assay::run_on_path("cat", {"fixtures/deep/file.txt"}).out, "original\n");
  std::ofstream("fixtures/deep/file.txt") << "changed\n";
  std::ofstream(assay::package_dir() / "folder-used") << std::filesystem::current_path().string();
}

TEST(Bad, NamesNoProgram) { assay::run_program("all_programs"); }

TEST(Bad, FailsAfterAProgram) { EXPECT_EQ(assay::run_program("greeter", {"failure"}).status, 1); }

TEST(Bad, CrashesBesideAProgram) {
  assay::Process server = assay::start_on_path("sh", {"-c", "echo last' 'words >&2; cat"});
  server.wait_for_output("last words");
  std::raise(SIGSEGV);
}

TEST(Bad, HangsInAProgram) {
  assay::set_timeout(1s);
  assay::run_on_path("sh", {"-c", "echo stuck' 'here; sleep 600"});
}

TEST(Bad, HangsBesideAProgram) {
  assay::set_timeout(1s);
  const assay::Process server = assay::start_on_path("sh", {"-c", "echo never' 'read; cat"});
  pause();
}
