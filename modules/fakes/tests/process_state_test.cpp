// The fakes that change the process while they live: streams, arguments, variables and PATH.
#include <getopt.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "assay/fakes.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/process.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/scope.hpp"
#include "failures_of.hpp"

namespace {

namespace os = assay::detail::os;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

int shell(const std::string& command) {
  const int status = std::system(command.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(MemoryConsole, CapturesCAndCppAndChildrenInOrder) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    std::printf("before ");
    {
      assay::MemoryConsole console;
      std::printf("forgotten");
      console.clear();
      std::printf("c ");
      std::cout << "c++ " << std::flush;
      shell("printf 'child '");
      std::printf("unflushed");
      std::clog << "log ";
      std::fputs("error", stderr);
      EXPECT_EQ(console.out(), "c c++ child unflushed");
      EXPECT_EQ(console.err(), "log error");
      std::printf("never shown");
    }
    std::puts("after");
    std::fflush(stdout);
  });
  EXPECT_EQ(outcome.status, assay::detail::Status::passed);
  EXPECT_EQ(outcome.output, "before after\n");
}

TEST(MemoryConsole, NestsAndNeverFills) {
  const assay::MemoryConsole outer;
  std::cout << "outer";
  {
    const assay::MemoryConsole inner;
    std::cout << std::string(3'000'000, 'x');
    EXPECT_EQ(inner.out().size(), 3'000'000U);
  }
  EXPECT_EQ(outer.out(), "outer");
}

TEST(MemoryConsole, AFailedTestShowsWhatWasCaptured) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    const assay::MemoryConsole console;
    std::puts("the clue");
    ADD_FAILURE();
  });
  EXPECT_THAT(outcome.output, HasSubstr("the clue"));
}

void read_two_scripts() {
  std::string word;
  {
    const assay::ScriptedInput input("one two\n");
    std::cin >> word;
    EXPECT_EQ(word, "one");
    {
      const assay::ScriptedInput inner("inner");
      std::cin >> word;
      EXPECT_TRUE(word == "inner" && std::cin.eof());
    }
    EXPECT_EQ(input.unread(), " two\n");
    EXPECT_EQ(std::cin.get(), ' ');
  }
  const assay::ScriptedInput input("three");
  std::cin >> word;
  EXPECT_EQ(word, "three");
}

TEST(ScriptedInput, LeavesNothingBehindForTheNextReader) { read_two_scripts(); }

TEST(ScriptedInput, WorksWhenTheStreamsAreNotSynchronised) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    std::ios::sync_with_stdio(false);
    read_two_scripts();
    const assay::MemoryConsole console;
    std::cout << "buffered";
    EXPECT_EQ(console.out(), "buffered");
  });
  for (const auto& failure : outcome.failures) ADD_FAILURE() << failure.message;
}

TEST(ScriptedInput, FeedsCAndCppAndChildren) {
  const assay::ScriptedInput input("child\n12 c++\n");
  EXPECT_EQ(shell("read line && [ $line = child ]"), 0);
  int number = 0;
  std::string word;
  EXPECT_EQ(std::scanf("%d", &number), 1);
  std::cin >> word;
  EXPECT_EQ(number, 12);
  EXPECT_EQ(word, "c++");
  EXPECT_EQ(std::getchar(), '\n');
  EXPECT_EQ(std::getchar(), EOF);
}

TEST(ScriptedInput, OneThatNothingReadsFailsTheTest) {
  EXPECT_THAT(failures_of([] { const assay::ScriptedInput input("yes\n"); }),
              ElementsAre(HasSubstr(R"(nothing read "yes\n")")));
  EXPECT_THAT(failures_of([] { const assay::ScriptedInput input(""); }), ElementsAre());
}

TEST(ScriptedArgs, AreAsAProgramGetsThemAndRestartGetopt) {
  for (int time = 0; time < 2; ++time) {
    assay::ScriptedArgs args{"tool", "-n", "a b"};
    EXPECT_EQ(args.argc(), 3);
    EXPECT_EQ(args.argv()[3], nullptr);
    EXPECT_EQ(getopt(args.argc(), args.argv(), "n:"), 'n');
    EXPECT_STREQ(optarg, "a b");
    EXPECT_EQ(getopt(args.argc(), args.argv(), "n:"), -1);
  }
  EXPECT_THROW(assay::ScriptedArgs({std::string("a\0b", 3)}), assay::Error);
}

TEST(ScriptedArgs, RestartAGetoptThatStoppedInsideAGroup) {
  assay::ScriptedArgs first{"tool", "-ab"};
  EXPECT_EQ(getopt(first.argc(), first.argv(), "abc"), 'a');
  assay::ScriptedArgs second{"tool", "-c"};
  EXPECT_EQ(getopt(second.argc(), second.argv(), "abc"), 'c');
}

TEST(ScriptedEnv, PutsEachVariableBackAsItWas) {
  const assay::ScriptedEnv outer{{"FAKES_A", "a"}, {"FAKES_B", ""}, {"FAKES_C", std::nullopt}};
  {
    assay::ScriptedEnv env{{"FAKES_A", "1"}};
    env.set("FAKES_A", "2").unset("FAKES_B").set("FAKES_C", "x=y");
    EXPECT_STREQ(std::getenv("FAKES_A"), "2");
    EXPECT_EQ(std::getenv("FAKES_B"), nullptr);
    EXPECT_EQ(shell("[ \"$FAKES_C\" = x=y ]"), 0);
  }
  EXPECT_THROW(assay::ScriptedEnv({{"FAKES_A", "3"}, {"A=B", "4"}}), assay::Error);
  EXPECT_STREQ(std::getenv("FAKES_A"), "a");
  EXPECT_STREQ(std::getenv("FAKES_B"), "");
  EXPECT_EQ(std::getenv("FAKES_C"), nullptr);
}

TEST(ScriptedProcess, AnswersSystem) {
  assay::ScriptedProcess tool("deploy");
  tool.expect({"--to", "prod"}, {.out = "done\n", .err = "careful\n", .status = 3});
  const assay::MemoryConsole console;
  EXPECT_EQ(shell("cd / && STAGE='a\nb' deploy --to prod"), 3);
  EXPECT_EQ(console.out(), "done\n");
  EXPECT_EQ(console.err(), "careful\n");
  const auto calls = tool.calls();
  ASSERT_EQ(calls.size(), 1U);
  EXPECT_EQ(calls[0].cwd, "/");
  EXPECT_EQ(calls[0].env.at("STAGE"), "a\nb");
}

TEST(ScriptedProcess, AnswersPopenInBothDirectionsWithAnyBytes) {
  const std::string bytes = std::string("\0\xff%s\\n", 6) + std::string(200000, 'x');
  assay::ScriptedProcess tool("cat");
  tool.reply({.out = bytes}).reply({.reads_input = true});

  std::FILE* from = popen("cat anything", "r");
  EXPECT_EQ(os::read_to_end(fileno(from)), bytes);
  EXPECT_EQ(pclose(from), 0);
  std::FILE* to = popen("cat", "w");
  EXPECT_TRUE(os::write_all(fileno(to), bytes));
  EXPECT_EQ(pclose(to), 0);
  EXPECT_EQ(tool.calls().at(1).input, bytes);
}

TEST(ScriptedProcess, AnswersPosixSpawnAndKeepsArgumentsAsText) {
  const std::vector<std::string> odd = {"",   "it's",   "$(exit 9)", "a\nb", "*",   "!",
                                        "-n", "\u00e9", "~",         "=",    "11th"};
  assay::ScriptedProcess tool("my tool");
  tool.expect(odd, {.status = 5}).expect({}, {.signal = SIGTERM});

  std::vector<std::string> words = odd;
  words.insert(words.begin(), "my tool");
  assay::ScriptedArgs args(words);
  pid_t child = 0;
  ASSERT_EQ(posix_spawnp(&child, "my tool", nullptr, nullptr, args.argv(), environ), 0);
  EXPECT_EQ(os::Child(child).wait().code, 5);

  assay::ScriptedArgs none{"my tool"};
  char* no_environment[] = {nullptr};
  ASSERT_EQ(posix_spawn(&child, tool.path().c_str(), nullptr, nullptr, none.argv(), no_environment),
            0);
  EXPECT_EQ(os::Child(child).wait().signal, SIGTERM);
  EXPECT_EQ(tool.calls().at(0).args, odd);
}

TEST(ScriptedProcess, CallsAtTheSameTimeEachGetOneReply) {
  assay::ScriptedProcess tool("worker");
  for (int i = 0; i < 12; ++i) tool.reply({.out = std::to_string(i) + "\n"});
  const assay::MemoryConsole console;
  shell("for i in $(seq 12); do worker & done | sort -n | tr '\\n' ' '");
  EXPECT_EQ(console.out(), "0 1 2 3 4 5 6 7 8 9 10 11 ");
}

TEST(ScriptedProcess, ADelayComesBeforeTheReply) {
  assay::ScriptedProcess tool("slow");
  tool.reply({.delay = std::chrono::milliseconds(50)});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(shell("slow"), 0);
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(50));
}

TEST(ScriptedProcess, AnUnforeseenCallOrAnUnusedReplyFailsTheTest) {
  EXPECT_THAT(failures_of([] {
                assay::ScriptedProcess tool("vcs");
                EXPECT_EQ(shell("vcs early"), 127);
                tool.expect({"early"}).expect({"pull"}).expect({"log"});
                EXPECT_EQ(shell("vcs push 'my branch'"), 127);
              }),
              ElementsAre(HasSubstr("did not foresee call 1: vcs early"),
                          AllOf(HasSubstr("call 2: vcs push 'my branch'"), HasSubstr("vcs pull")),
                          HasSubstr("call 3 never came: vcs log")));
}

TEST(ScriptedProcess, StandInsEndInAnyOrderAndLeavePathAsItWas) {
  const auto before = os::get_variable("PATH");
  auto first = std::make_unique<assay::ScriptedProcess>("first");
  auto second = std::make_unique<assay::ScriptedProcess>("second");
  const std::string path = second->path();
  first.reset();
  EXPECT_EQ(os::find_on_path("second"), path);
  second.reset();
  EXPECT_EQ(os::get_variable("PATH"), before);
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(ScriptedProcess, RefusesWhatCannotWork) {
  EXPECT_THROW(assay::ScriptedProcess("../tool"), assay::Error);
  EXPECT_THROW(assay::ScriptedProcess("tool").reply({.status = 256}), assay::Error);
  std::filesystem::create_directory(assay::temp_dir() / "a:b");
  const std::string before = os::temporary_root();
  os::set_variable("TMPDIR", assay::temp_dir() / "a:b");
  EXPECT_THROW(assay::ScriptedProcess("true"), assay::Error);
  os::set_variable("TMPDIR", before);
}

TEST(MemoryConsole, KeepsEarlierTextWhenAStreamIsOpenedByName) {
  const assay::MemoryConsole console;
  shell("echo a; echo b >/dev/stdout; echo c; echo d >&2; echo e >/dev/stderr");
  EXPECT_EQ(console.out(), "a\nb\nc\n");
  EXPECT_EQ(console.err(), "d\ne\n");
  EXPECT_TRUE(assay::detail::os::fork_loses_nothing());
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(MemoryConsole, GivesUpItsTextWhenTheTestCrashesOrExits) {
  for (const bool crashes : {true, false}) {
    const auto outcome = assay::detail::isolate([&] {
      const assay::MemoryConsole console;
      std::cerr << "the cause\n";
      if (crashes) std::abort();
      std::exit(3);
    });
    EXPECT_THAT(outcome.output, HasSubstr("the cause")) << crashes;
  }
}

TEST(ScriptedEnv, ItsTmpdirDoesNotMoveAssaysOwnFolders) {
  const assay::ScriptedEnv env{{"TMPDIR", "/nonexistent"}};
  EXPECT_TRUE(std::filesystem::exists(assay::temp_dir()));
  assay::ScriptedProcess tool("tool");
  tool.reply({});
  EXPECT_EQ(shell("[ $TMPDIR = /nonexistent ] && tool"), 0);
}

TEST(Scripts, ThoseNeverDestroyedAreJudgedWhenTheirTestEnds) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    // Statics, so that they are no leak to a sanitizer.
    static auto* const volatile tool = new assay::ScriptedProcess("tool");
    static auto* const volatile net = new assay::ScriptedNet();
    [[maybe_unused]] static auto* const volatile system = new assay::ScriptedSys({.cpu_count = 2});
    [[maybe_unused]] static auto* const volatile input = new assay::ScriptedInput("yes");
    tool->reply({});
    net->accept(assay::Conversation().expect("PING"));
  });
  const auto says = [](const char* text) {
    return testing::Field(&assay::detail::Failure::message, HasSubstr(text));
  };
  EXPECT_THAT(outcome.failures, ElementsAre(says("ScriptedInput"), says("ScriptedSys"),
                                            says("ScriptedNet"), says("ScriptedProcess")));
}

TEST(Scripts, OneMadeInASubtestMayBeUsedAfterIt) {
  std::optional<assay::ScriptedProcess> tool;
  {
    const assay::detail::Scope subtest(assay::detail::Scope::Kind::subtest);
    tool.emplace("tool").reply({});
  }
  EXPECT_EQ(shell("tool"), 0);
}

}  // namespace
