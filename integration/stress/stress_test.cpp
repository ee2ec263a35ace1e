// Runs a suite of passing, failing, crashing and hanging tests at -j16, under `assay run` and under
// ctest, while something goes wrong. No verdict may be wrong, and nothing may be left after the
// next run. Each pair of caller and trouble gets one round, or ASSAY_STRESS_ROUNDS rounds are run.
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "arena.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/fakes.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/isolation.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

enum class Trouble {
  none,
  ctrl_c,
  kill_caller,
  kill_group,
  kill_some,
  no_space,
  no_inodes,
  few_fds
};
constexpr std::array trouble_names = {"undisturbed",   "Ctrl-C",         "caller killed",
                                      "group killed",  "some killed",    "out of space",
                                      "out of inodes", "few descriptors"};

template <class Condition>
void wait_until(Condition holds) {
  const auto end = Clock::now() + detail::scaled(15s);
  while (!holds() && Clock::now() < end) std::this_thread::sleep_for(10ms);
}

bool group_lives(int group) {
  return std::ranges::any_of(os::all_processes(), [&](const os::ProcessInfo& process) {
    return !process.zombie && getpgid(process.id) == group;
  });
}

class Stress : public testing::Test {
 protected:
  void play_round(bool under_ctest, Trouble trouble) {
    arena.start_round();
    const Clock::time_point start = Clock::now();
    const ToolRun run = run_in_trouble(under_ctest, trouble);
    note(fmt::format("$ {}\n{}\n[status {}]", run.command, under_ctest ? run.text() : run.err,
                     run.status));

    EXPECT_NE(run.status, 0);
    const Verdicts verdicts = verdicts_of(run);
    expect_no_false_pass(verdicts, arena.truth());
    if (trouble == Trouble::none) {
      expect_exact(verdicts, arena.truth());
      length_of_run[under_ctest ? 1 : 0] = Clock::now() - start;
    }
    if (trouble < Trouble::kill_caller || trouble > Trouble::kill_some) {
      expect_nothing_left("though nothing was killed");
    }
    const ToolRun report = arena.run({toolchain().assay, "report", "--json"});
    EXPECT_EQ(report.status, 1) << report.err;
    expect_failures_stay_failures(verdicts_of(report));

    const ToolRun next = arena.run(command(random.below(2) == 0, {"-R", "Passes.AtOnce"}));
    EXPECT_EQ(next.status, 0) << next;
    expect_nothing_left("after " + next.command);
  }

  Arena arena;

 private:
  /// Tests whose caller has gone may still be running to their own ends, so it waits for those.
  void expect_nothing_left(const std::string& when) const {
    wait_until([&] { return arena.leftovers().empty(); });
    EXPECT_THAT(arena.leftovers(), testing::IsEmpty()) << when;
  }

  static Arguments command(bool under_ctest, const Arguments& selection = {}) {
    Arguments words = under_ctest ? Arguments{toolchain().ctest, "-j16"}
                                  : Arguments{toolchain().assay, "run", "-j16", "--json"};
    words.insert(words.end(), selection.begin(), selection.end());
    return words;
  }

  ToolRun run_in_trouble(bool under_ctest, Trouble trouble) {
    Arguments words = command(under_ctest);
    if (trouble == Trouble::no_space) arena.disk().leave_pages(random.below(2) * random.below(60));
    if (trouble == Trouble::no_inodes) arena.disk().leave_entries(random.below(40));
    // LeakSanitizer waits for ever for its helper process, if that is the one killed.
    if (trouble == Trouble::kill_some)
      words.insert(words.begin(), {"env", "LSAN_OPTIONS=detect_leaks=0"});
    if (trouble == Trouble::few_fds) {
      const auto limit = 6 + random.below(random.below(2) == 0 ? 16 : 100);
      words.insert(words.begin(), {"prlimit", fmt::format("--nofile={}", limit)});
    }
    ToolRun run = arena.run(
        words, [&](int caller) { meddle(trouble, caller, length_of_run[under_ctest ? 1 : 0]); });
    arena.disk().make_room();
    return run;
  }

  void meddle(Trouble trouble, int caller, Clock::duration length) {
    const auto pause_up_to = [&](Clock::duration most) {
      std::this_thread::sleep_for(most * static_cast<int>(random.below(1000)) / 1000);
    };
    if (trouble == Trouble::kill_some) {
      for (int victims = 0; victims < 6; ++victims) {
        pause_up_to(length / 4);
        const std::vector<os::ProcessInfo> below = os::descendants(caller);
        if (!below.empty()) os::send_signal(below[random.below(below.size())].id, SIGKILL);
      }
    } else if (trouble >= Trouble::ctrl_c && trouble <= Trouble::kill_group) {
      pause_up_to(random.below(2) == 0 ? length : length / 4);
      kill(trouble == Trouble::kill_caller ? caller : -caller,
           trouble == Trouble::ctrl_c ? SIGINT : SIGKILL);
      if (trouble == Trouble::kill_group) wait_until([&] { return !group_lives(caller); });
    }
  }

  SeededRandom random;
  std::array<Clock::duration, 2> length_of_run = {};
};

std::uint64_t rounds_to_play() {
  const std::optional<std::string> text = os::get_variable("ASSAY_STRESS_ROUNDS");
  if (!text) return 2 * trouble_names.size();
  const std::uint64_t rounds = detail::parse_unsigned(*text).value_or(0);
  if (rounds == 0) throw detail::error("ASSAY_STRESS_ROUNDS is \"{}\", not a count", *text);
  return rounds;
}

TEST_F(Stress, NoVerdictIsWrongAndNothingIsLeftBehind) {
  const std::uint64_t rounds = rounds_to_play();
  set_timeout(10min + 30s * static_cast<int>(rounds));
  const bool has_disk = arena.disk().problem().empty();
  // The first failure ends it, since what one round leaves would fail all the later ones.
  for (std::uint64_t round = 0; round < rounds && !HasFailure(); ++round) {
    const bool under_ctest = round % 2 == 1;
    const std::size_t index = round / 2 % trouble_names.size();
    const auto trouble = static_cast<Trouble>(index);
    if (!has_disk && (trouble == Trouble::no_space || trouble == Trouble::no_inodes)) continue;
    subtest(fmt::format("{}: {}, {}", round + 1, under_ctest ? "ctest" : "assay run",
                        trouble_names.at(index)),
            [&] { play_round(under_ctest, trouble); });
  }
  if (!has_disk)
    GTEST_SKIP() << "the rounds on a full disk were left out: " << arena.disk().problem();
}

}  // namespace
}  // namespace assay::samples
