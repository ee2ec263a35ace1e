// run_program, run_on_path and Process, on real processes. `capture` collects the failures that a
// call is meant to cause.
#include <assay/integration.hpp>
#include <csignal>
#include <fstream>
#include <thread>

#include "assay/base/error.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/memory.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/isolation.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using detail::FailureKind;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

Command shell(std::string script) { return {.program = "sh", .args = {"-c", std::move(script)}}; }

detail::Failure only_failure_of(detail::FunctionRef<void()> body) {
  const detail::Outcome outcome = detail::capture(body);
  EXPECT_EQ(outcome.failures.size(), 1U);
  return outcome.failures.empty() ? detail::Failure{} : outcome.failures.front();
}

/// Gives up after ten seconds.
bool eventually(detail::FunctionRef<bool()> holds) {
  for (int turn = 0; turn < 2000 && !holds(); ++turn) std::this_thread::sleep_for(5ms);
  return holds();
}

bool ends_soon(int id) {
  return eventually([&] { return detail::os::command_line_of(id).empty(); });
}

std::string every_byte(std::size_t size) {
  std::string bytes(256, '\0');
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<char>(at);
  while (bytes.size() < size) bytes += bytes;
  return bytes;
}

TEST(RunProgram, ArgumentsArriveUnchanged) {
  EXPECT_EQ(run_program("puppet", {"arguments", "", "a b", "$HOME;*", "'\"\\\n", "\xff"}).out,
            "[][a b][$HOME;*]['\"\\\n][\xff]");
}

TEST(RunProgram, OutputAndStatusComeBackUnchanged) {
  EXPECT_EQ(run_on_path(shell("printf 'a\\0b'; echo 1 >&2; echo 2 > /dev/stderr; exit 255")),
            (ProgramOutput{.status = 255, .out = "a\0b"s, .err = "1\n2\n"}));
}

TEST(RunProgram, ASignalIsNeverStatusZero) {
  const ProgramOutput output = run_on_path(shell("kill -TERM $$"));
  EXPECT_EQ(output.signal, SIGTERM);
  EXPECT_EQ(output.status, 128 + SIGTERM);
  EXPECT_FALSE(output.succeeded());
}

TEST(RunProgram, TheEnvironmentIsAddedToTheTests) {
  detail::os::change_environment({"KEPT=kept", "REPLACED=old", "DROPPED=here"});
  Command command = shell(R"(printf '%s|' "$KEPT" "$REPLACED" "$ADDED" "${DROPPED-gone}")");
  command.env = {{"REPLACED", ""}, {"ADDED", "a=b\n$c"}};
  command.unset_env = {"DROPPED"};
  EXPECT_EQ(run_on_path(command).out, "kept||a=b\n$c|gone|");
  EXPECT_EQ(detail::os::get_variable("ADDED"), std::nullopt);
}

TEST(RunProgram, RunsInTheGivenFolderAndSearchesTheGivenPath) {
  const auto folder = canonical(temp_dir()) / "a földer";
  create_directory(folder);
  create_symlink(std::filesystem::path("/bin/sh"), folder / "only-here");
  const ProgramOutput output = run_on_path(
      {.program = "only-here", .args = {"-c", "pwd -P"}, .env = {{"PATH", folder}}, .cwd = folder});
  EXPECT_EQ(output.out, folder.string() + "\n");
}

TEST(RunProgram, NoAmountOfInputOrOutputDeadlocks) {
  Command command = shell("tee /dev/stderr");
  command.input = every_byte(16 << 20);
  const ProgramOutput output = run_on_path(command);
  EXPECT_TRUE(output.out == command.input);
  EXPECT_TRUE(output.err == command.input);
}

TEST(RunProgram, AProgramMayIgnoreOrCloseItsInput) {
  for (const char* script : {"echo done", "exec <&-; sleep 0.05; echo done"}) {
    Command command = shell(script);
    command.input = every_byte(4 << 20);
    EXPECT_EQ(run_on_path(command), ProgramOutput{.out = "done\n"});
  }
}

TEST(RunProgram, WithNoInputItReadsNothing) { EXPECT_EQ(run_on_path("cat"), ProgramOutput{}); }

TEST(RunProgram, ABrokenPipeEndsAProgramEvenIfTheTestIgnoresIt) {
  std::signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(run_on_path(shell("yes | head -n 1")), ProgramOutput{.out = "y\n"});
}

TEST(RunProgram, ADaemonIsNotWaitedForAndMayGoOnPrinting) {
  const ProgramOutput output =
      run_on_path(shell("(until [ -e go ]; do sleep 0.01; done; head -c 1000000 /dev/zero && : > "
                        "printed) & echo up"));
  EXPECT_EQ(output.out, "up\n");
  std::ofstream("go").close();
  EXPECT_TRUE(eventually([] { return detail::os::exists("printed"); }));
}

TEST(RunProgram, LeavesNoDescriptorAndNoChild) {
  const auto use = [] {
    run_on_path({.program = "cat", .input = "x"});
    start_on_path("cat").wait();
    only_failure_of([] { run_on_path("/no/such/program"); });
  };
  use();
  const auto before = detail::os::list_folder("/proc/self/fd");
  use();
  EXPECT_EQ(detail::os::list_folder("/proc/self/fd"), before);
  EXPECT_FALSE(detail::os::has_children());
}

TEST(RunProgram, WorksFromSeveralThreadsAtOnce) {
  std::vector<std::jthread> threads;
  for (const std::string word : {"a", "b", "c", "d"}) {
    threads.emplace_back([word] {
      for (int turn = 0; turn < 20; ++turn) {
        EXPECT_EQ(run_on_path({.program = "cat", .input = word}).out, word);
      }
    });
  }
}

TEST(RunProgram, AnUnknownNameFailsAtTheCallAndListsTheKnownOnes) {
  const auto failure = only_failure_of([] { EXPECT_EQ(run_program("pupet").status, 127); });
  EXPECT_EQ(failure.line, __LINE__ - 1);
  EXPECT_THAT(failure.file, EndsWith("/running_test.cpp"));
  EXPECT_THAT(failure.message, AllOf(HasSubstr("\"pupet\""), HasSubstr("assay_cli, puppet")));
  EXPECT_THROW(program_path("pupet"), Error);
  EXPECT_EQ(program_path("puppet").filename(), "puppet");
}

TEST(RunProgram, AProgramThatDoesNotStartFailsWithTheReason) {
  const auto reason = [](const Command& command) {
    return only_failure_of([&] { run_on_path(command); }).message;
  };
  std::ofstream("plain-file").close();
  EXPECT_THAT(reason({.program = "no-such-program"}), HasSubstr("No such file or directory"));
  EXPECT_THAT(reason({.program = "./plain-file"}), HasSubstr("Permission denied"));
  EXPECT_THAT(reason({.program = "true", .cwd = "nowhere"}), HasSubstr("nowhere"));
  EXPECT_THAT(reason({.program = "true", .env = {{"PATH", "/nowhere"}}}), HasSubstr("PATH"));
  EXPECT_THAT(reason({.program = "true", .args = {"a\0b"s}}), HasSubstr("NUL"));
  EXPECT_THAT(reason({.program = "true", .env = {{"A=B", "c"}}}), HasSubstr("\"A=B\""));
  EXPECT_THAT(reason({.program = "true", .timeout = -1ms}), HasSubstr("negative"));
}

TEST(ProgramLimits, TimeEndsTheProgramAndItsDescendants) {
  Command command = shell("trap '' TERM; sleep 600 & echo $!; wait");
  command.timeout = 500ms;
  ProgramOutput output;
  const auto failure = only_failure_of([&] { output = run_on_path(command); });
  EXPECT_EQ(failure.kind, FailureKind::timeout);
  EXPECT_THAT(failure.message, testing::StartsWith("timeout: exceeded "));
  EXPECT_EQ(output.signal, SIGKILL);
  EXPECT_TRUE(ends_soon(std::stoi(output.out)));
}

TEST(ProgramLimits, TimeEndsAProgramThatNeverStopsPrinting) {
  const auto failure = only_failure_of([] { run_on_path({.program = "yes", .timeout = 30ms}); });
  EXPECT_EQ(failure.kind, FailureKind::timeout);
}

TEST(ProgramLimits, MemoryCountsDescendants) {
  Command command = shell(R"("$0" hold 40 & "$0" hold 40 & wait)");
  command.args.push_back(program_path("puppet"));
  command.memory_limit = 64 << 20;
  EXPECT_EQ(only_failure_of([&] { run_on_path(command); }).kind, FailureKind::memory);
}

TEST(ProgramLimits, AShortPeakIsSeen) {
  const std::int64_t limit = detail::os::own_peak_memory_bytes() + (8 << 20);
  const Command command{.program = "puppet",
                        .args = {"touch", std::to_string((limit >> 20) + 1)},
                        .memory_limit = limit};
  EXPECT_EQ(only_failure_of([&] { run_program(command); }).kind, FailureKind::memory);
}

TEST(ProgramLimits, TheTestsOwnMemoryIsNotCounted) {
  const std::string ballast(128 << 20, 'x');
  EXPECT_EQ(run_on_path({.program = "true", .timeout = 1min, .memory_limit = 64 << 20}).status, 0);
}

TEST(ProgramLimits, HoldInTheBackgroundWhileTheTestDoesOtherThings) {
  const auto failure = only_failure_of([] {
    const Process sleeper = start_on_path({.program = "sleep", .args = {"600"}, .timeout = 20ms});
    EXPECT_TRUE(eventually([&] { return !sleeper.running(); }));
  });
  EXPECT_EQ(failure.kind, FailureKind::timeout);
}

TEST(Process, HoldsADialogue) {
  Process cat = start_on_path({.program = "cat", .input = "first: 1\n"});
  EXPECT_TRUE(cat.wait_for_output("first: "));
  EXPECT_EQ(cat.read_line(), "1");
  cat.write("second\n");
  EXPECT_EQ(cat.read_line(), "second");
  EXPECT_TRUE(cat.running());
  EXPECT_EQ(cat.out(), "first: 1\nsecond\n");
  EXPECT_EQ(cat.wait(), ProgramOutput{.out = "first: 1\nsecond\n"});
  EXPECT_FALSE(cat.running());
  EXPECT_THROW(cat.write("more"), Error);
}

TEST(Process, FindsTextThatComesInPiecesOnEitherStream) {
  Process talker = start_on_path(shell("printf rea >&2; sleep 0.05; printf dy >&2; cat"));
  EXPECT_TRUE(talker.wait_for_output("ready"));
  EXPECT_EQ(talker.err(), "ready");
}

TEST(Process, AWaitLooksOnlyAtNewOutputAndFailsAtItsLimit) {
  Process cat = start_on_path({.program = "cat", .input = "ok\n"});
  EXPECT_TRUE(cat.wait_for_output("ok"));
  const auto failure = only_failure_of([&] { EXPECT_FALSE(cat.wait_for_output("ok", 20ms)); });
  EXPECT_EQ(failure.line, __LINE__ - 1);
  EXPECT_EQ(failure.kind, FailureKind::timeout);
  EXPECT_THAT(failure.message, HasSubstr("`cat` printed \"ok\""));
}

TEST(Process, AWaitIsLimitedTo30SecondsByDefault) {
  const detail::Outcome outcome = detail::capture([] {
    Process cat = start_on_path("cat");
    detail::os::set_variable("ASSAY_TIMEOUT_SCALE", "0.001");
    EXPECT_FALSE(cat.wait_for_output("never"));
    EXPECT_EQ(cat.read_line(), "");
    EXPECT_EQ(cat.wait_for_port(), 0);
    EXPECT_EQ(start_on_path("sleep", {"600"}).wait().signal, SIGKILL);
    detail::os::unset_variable("ASSAY_TIMEOUT_SCALE");
  });
  const auto timed_out = testing::Field(&detail::Failure::message, HasSubstr("exceeded 30 ms"));
  EXPECT_THAT(outcome.failures, AllOf(testing::SizeIs(4), testing::Each(timed_out)));
}

TEST(Process, AWaitFailsAtOnceWhenTheProgramHasEnded) {
  Process quitter = start_on_path(shell("exit 3"));
  const auto says_why = HasSubstr("ended with status 3 before it");
  EXPECT_THAT(only_failure_of([&] { quitter.wait_for_output("up", 0ms); }).message, says_why);
  EXPECT_THAT(only_failure_of([&] { quitter.read_line(0ms); }).message, says_why);
  EXPECT_THAT(only_failure_of([&] { quitter.wait_for_port(0ms); }).message, says_why);
  EXPECT_THAT(only_failure_of([&] { quitter.wait_for_port(free_port(), 0ms); }).message, says_why);
}

TEST(Process, IsFedAndReadWhileTheTestDoesOtherThings) {
  Process copier = start_on_path(shell("cat && : > copied"));
  const std::string bytes = every_byte(8 << 20);
  copier.write(bytes);
  copier.close_input();
  EXPECT_TRUE(eventually([] { return detail::os::exists("copied"); }));
  EXPECT_TRUE(copier.wait().out == bytes);
}

TEST(Process, WaitingForAPortDoesNotUseUpTheOnlyConnection) {
  const int port = free_port();
  Process server = start_program("puppet", {"serve", std::to_string(port)});
  ASSERT_TRUE(server.wait_for_port(port));
  EXPECT_EQ(run_program("puppet", {"visit", std::to_string(port)}).out, "hello\n");
  EXPECT_EQ(server.wait().status, 0);
}

TEST(Process, FindsThePortThatADescendantChoseAndNoOthers) {
  Process other = start_program("puppet", {"serve", "0"});
  other.wait_for_port();
  Process server = start_on_path("sh", {"-c", R"("$0" serve 0 & wait)", program_path("puppet")});
  const int port = server.wait_for_port();
  EXPECT_EQ(server.read_line(), "port " + std::to_string(port));
}

TEST(Process, TakesSignals) {
  Process server =
      start_on_path(shell("trap 'echo got; exit 4' USR1; echo up; while :; do sleep 0.01; done"));
  server.wait_for_output("up");
  server.signal(SIGUSR1);
  EXPECT_EQ(server.wait(), (ProgramOutput{.status = 4, .out = "up\ngot\n"}));
  server.signal(SIGKILL);
}

TEST(Process, WaitKillsItAtTheLimit) {
  Process sleeper = start_on_path("sleep", {"600"});
  const auto failure = only_failure_of([&] { EXPECT_EQ(sleeper.wait(20ms).signal, SIGKILL); });
  EXPECT_EQ(failure.kind, FailureKind::timeout);
}

TEST(Process, OneThatOutlivesItsTestReportsALimitThatItPassed) {
  Process sleeper;
  const auto failure = only_failure_of([&] {
    sleeper = start_on_path({.program = "sleep", .args = {"600"}, .timeout = 20ms});
    while (sleeper.running()) std::this_thread::sleep_for(1ms);
  });
  EXPECT_EQ(failure.kind, FailureKind::timeout);
}

TEST(Process, ACrashThatNobodyAskedAboutFailsTheTest) {
  const auto crash = [](const char* script) {
    return only_failure_of([&] {
      Process server = start_on_path(shell("ulimit -c 0; "s + script));
      server.wait_for_output("up");
      if (server.out() == "up briefly\n") {
        EXPECT_TRUE(ends_soon(server.id()));
      }
    });
  };
  const detail::Failure early = crash("echo up briefly; kill -SEGV $$");
  EXPECT_EQ(early.kind, FailureKind::crash);
  EXPECT_THAT(early.message, HasSubstr("SIGSEGV"));
  EXPECT_THAT(crash("trap 'kill -ABRT $$' TERM; echo up; while :; do :; done").message,
              HasSubstr("SIGABRT"));
}

TEST(Process, ACrashThatTheTestAwaitedOrCausedIsItsOwnToJudge) {
  Process awaited = start_on_path(shell("ulimit -c 0; kill -SEGV $$"));
  EXPECT_EQ(awaited.wait().signal, SIGSEGV);
  Process aborted = start_on_path(shell("ulimit -c 0; echo up; exec sleep 600"));
  aborted.wait_for_output("up");
  aborted.signal(SIGABRT);
  EXPECT_TRUE(ends_soon(aborted.id()));
}

TEST(Process, StopAsksFirstAndThenInsists) {
  EXPECT_EQ(start_on_path("sleep", {"600"}).stop(1min).signal, SIGTERM);
  Process stubborn = start_on_path(shell("trap '' TERM; echo up; cat"));
  stubborn.wait_for_output("up");
  EXPECT_EQ(stubborn.stop(20ms).signal, SIGKILL);
}

TEST(Process, ItsDestructorEndsItAndItsDescendants) {
  Process parent =
      start_on_path(shell(R"(sh -c 'trap "" TERM; echo $$; while :; do sleep 1; done' & wait)"));
  const int id = parent.id();
  const int child = std::stoi(parent.read_line());
  parent = Process();
  EXPECT_TRUE(ends_soon(id));
  EXPECT_TRUE(ends_soon(child));
}

TEST(Process, AForkCannotUseItAndLeavesItRunning) {
  Process cat = start_on_path("cat");
  std::optional<detail::os::Child> fork = detail::os::fork_child();
  if (!fork) {
    EXPECT_THROW(cat.wait(), Error);
    cat = Process();
    _exit(0);
  }
  EXPECT_TRUE(fork->wait().succeeded());
  cat.write("still here\n");
  EXPECT_EQ(cat.read_line(), "still here");
}

TEST(Process, OneThatDidNotStartFailsTheTestOnce) {
  only_failure_of([] {
    Process missing = start_program({.program = "missing"});
    missing.write("x");
    EXPECT_FALSE(missing.running() || missing.wait_for_output("up"));
    EXPECT_EQ(missing.wait().status, 127);
  });
}

TEST(ProgramNotes, AFailedTestShowsItsLatestProgramsOnly) {
  const detail::Outcome outcome = detail::capture([] {
    for (int turn = 1; turn <= 20; ++turn) run_on_path("echo", {std::to_string(turn)});
    ADD_FAILURE();
  });
  ASSERT_EQ(outcome.notes.size(), 8U);
  EXPECT_EQ(outcome.notes.front(), "`echo 13` ended with status 0\nout:\n  13");
  EXPECT_EQ(outcome.notes.back(), "`echo 20` ended with status 0\nout:\n  20");
}

}  // namespace
}  // namespace assay
