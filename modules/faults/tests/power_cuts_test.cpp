#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <future>
#include <set>

#include "assay/base/text.hpp"
#include "assay/faults.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"

namespace power_cuts {
namespace {

namespace fs = std::filesystem;
namespace os = assay::detail::os;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

void write_to(const std::string& path, std::string_view text, bool syncs, int flags = O_TRUNC) {
  const os::Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | flags, 0644));
  ASSERT_TRUE(os::write_all(file.get(), text));
  if (syncs) fsync(file.get());
}

void sync_folder(const std::string& path) {
  fsync(os::Descriptor(open(path.c_str(), O_RDONLY)).get());
}

class PowerCuts : public testing::Test {
 protected:
  PowerCuts() { os::publish_file(file, "old!"); }

  /// Such as "a=x d/ d/b=y", with "_" for a zero byte.
  std::string listing() const {
    std::set<std::string> entries;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      entries.insert(entry.path().lexically_relative(folder).string() +
                     (entry.is_directory() ? "/" : "=" + os::read_file(entry.path())));
    }
    return assay::detail::replace_all(assay::detail::join({entries.begin(), entries.end()}, " "),
                                      {"\0", 1}, "_");
  }

  std::vector<std::string> states_of(const std::function<void()>& action) {
    const std::string log = outside + "/log";
    os::remove_file(log);
    report = assay::sweep_power_cuts(
        folder, action, [&] { std::ofstream(log, std::ios::app) << listing() << '\n'; });
    const std::string text = os::read_file_if_present(log).value_or("");
    const auto states = assay::detail::lines(text);
    return {states.begin(), states.end()};
  }

  static std::string message_of(const std::function<void()>& sweep) {
    const auto failures = assay::detail::capture(sweep).failures;
    return failures.size() == 1 ? failures[0].message : "not one failure";
  }

  const std::string outside = assay::temp_dir();
  const std::string folder = outside + "/a földer";
  const std::string file = folder + "/f";
  assay::PowerCutReport report;
};

TEST_F(PowerCuts, UnsyncedBytesAreLostOrTorn) {
  EXPECT_THAT(states_of([&] { write_to(file, "abcd", false, O_APPEND); }),
              UnorderedElementsAre("f=old!", "f=old!abcd", "f=old!ab", "f=old!__cd", "f=old!____"));
  EXPECT_EQ(report.calls, 1U);
  EXPECT_EQ(report.states, 5U);
  EXPECT_TRUE(report.is_complete);
  EXPECT_EQ(listing(), "f=old!abcd");
}

TEST_F(PowerCuts, AStreamsTruncationAndWriteAreLostApart) {
  EXPECT_THAT(states_of([&] { std::ofstream(file) << "ab"; }),
              UnorderedElementsAre("f=old!", "f=", "f=ab", "f=a", "f=_b", "f=__", "f=abd!",
                                   "f=ald!", "f=obd!"));
}

TEST_F(PowerCuts, ARenameIsWholeButMayBeUndone) {
  os::publish_file(folder + "/g", "new");
  EXPECT_THAT(states_of([&] { fs::rename(folder + "/g", file); }),
              UnorderedElementsAre("f=old! g=new", "f=new"));
}

TEST_F(PowerCuts, AFileNeedsEveryFolderAboveIt) {
  const auto action = [&] {
    fs::create_directory(folder + "/d");
    fs::rename(file, folder + "/d/f");
  };
  EXPECT_THAT(states_of(action), UnorderedElementsAre("f=old!", "d/ f=old!", "d/ d/f=old!", ""));
}

TEST_F(PowerCuts, ANewFileIsNotTakenForARemovedOneWithItsNumber) {
  const auto action = [&] {
    fs::remove(file);
    write_to(folder + "/g", "n", true);
  };
  EXPECT_THAT(states_of(action), testing::Each(testing::MatchesRegex("(f=old!)? ?(g=[n_]?)?")));
}

TEST_F(PowerCuts, AFileThatIsMovedInBringsItsUnsyncedBytes) {
  const auto action = [&] {
    write_to(outside + "/draft", "n", false);
    fs::rename(outside + "/draft", file);
  };
  EXPECT_THAT(states_of(action), UnorderedElementsAre("f=old!", "f=n", "f=", "f=_"));
}

TEST_F(PowerCuts, EachKindOfSyncMakesAWriteDurable) {
  const auto mapped = [&](bool syncs) {
    const os::Descriptor opened(open(file.c_str(), O_RDWR));
    void* const bytes = mmap(nullptr, 4, PROT_WRITE, MAP_SHARED, opened.get(), 0);
    std::memcpy(bytes, "new!", 4);
    if (syncs) msync(bytes, 4, MS_SYNC);
  };
  const auto is_durable = [&](const std::function<void()>& action) {
    os::publish_file(file, "old!");
    const auto check = [&](assay::PowerCut cut) {
      EXPECT_TRUE(!cut.action_returned || listing() == "f=new!");
    };
    return assay::detail::capture([&] { assay::sweep_power_cuts(folder, action, check); })
        .failures.empty();
  };
  const auto replace = [&] {
    write_to(folder + "/g", "new!", true);
    fs::rename(folder + "/g", file);
  };
  EXPECT_TRUE(is_durable([&] { write_to(file, "new!", true); }));
  EXPECT_TRUE(is_durable([&] { write_to(file, "new!", false, O_DSYNC); }));
  EXPECT_TRUE(is_durable([&] { std::thread([&] { write_to(file, "new!", true); }).join(); }));
  EXPECT_TRUE(is_durable([&] { mapped(true); }));
  EXPECT_TRUE(is_durable([&] { replace(), sync_folder(folder); }));
  EXPECT_FALSE(is_durable([&] { mapped(false); }));
  EXPECT_FALSE(is_durable([&] { write_to(file, "new!", false), sync_folder(folder); }));
  EXPECT_FALSE(is_durable(replace));
}

TEST_F(PowerCuts, ASynchronousWriteSettlesTheTruncationBeforeIt) {
  assay::sweep_power_cuts(
      folder, [&] { write_to(file, "ab", false, O_TRUNC | O_SYNC); },
      [&](assay::PowerCut cut) { EXPECT_TRUE(!cut.action_returned || listing() == "f=ab"); });
}

TEST_F(PowerCuts, AFailureNamesJustTheCallsWhoseLossCausesIt) {
  const auto action = [&] {
    write_to(folder + "/other", "noise", false);
    write_to(folder + "/g", "new!", false);
    fs::rename(folder + "/g", file);
  };
  const auto check = [&] { EXPECT_THAT(os::read_file(file), testing::AnyOf("old!", "new!")); };
  EXPECT_THAT(message_of([&] { report = assay::sweep_power_cuts(folder, action, check); }),
              AllOf(HasSubstr("the check failed after a power cut"),
                    HasSubstr("lost: call 4, write: 4 bytes at 0 of g"), Not(HasSubstr("other")),
                    HasSubstr("Actual: \"\""), HasSubstr("The check ran on")));
  EXPECT_TRUE(report.failed);
  EXPECT_EQ(listing(), "f=new! other=noise");
}

TEST_F(PowerCuts, AFailureLeavesOutTheWritesOfAFileThatWasNeverMade) {
  const auto action = [&] { write_to(folder + "/g", "new", false); };
  const auto check = [&](assay::PowerCut cut) {
    EXPECT_TRUE(!cut.action_returned || os::exists(folder + "/g"));
  };
  EXPECT_THAT(message_of([&] { assay::sweep_power_cuts(folder, action, check); }),
              AllOf(HasSubstr("lost: call 1, open: makes g"), Not(HasSubstr("call 2"))));
}

TEST_F(PowerCuts, ACrashInEitherPartIsAFailure) {
  EXPECT_THAT(message_of([&] {
                assay::sweep_power_cuts(
                    folder, [] {}, std::abort);
              }),
              HasSubstr("the check crashed"));
  EXPECT_THAT(message_of([&] {
                assay::sweep_power_cuts(
                    folder, [] { throw 1; }, [] {});
              }),
              HasSubstr("the action threw with no power cut"));
}

TEST_F(PowerCuts, TheStatesAreBounded) {
  const auto action = [&] {
    for (int i = 0; i < 300; ++i) write_to(file, "line", false, O_APPEND);
  };
  report = assay::sweep_power_cuts(
      folder, action, [] {}, 10);
  EXPECT_EQ(report.states, 10U);
  EXPECT_FALSE(report.is_complete);
}

TEST_F(PowerCuts, WorksWhereEachRunIsANewProcess) {
  std::promise<void> end;
  std::thread other([&] { end.get_future().wait(); });
  const std::vector<std::string> states = states_of([&] { fs::remove(file); });
  end.set_value();
  other.join();
  EXPECT_THAT(states, UnorderedElementsAre("f=old!", ""));
}

TEST_F(PowerCuts, WhatNoCallChangedIsNotTouchedAndNothingOutsideIs) {
  os::publish_file(outside + "/kept/precious", "mine");
  fs::create_directory_symlink(outside + "/kept", folder + "/link");
  fs::create_hard_link(outside + "/kept/precious", folder + "/twin");
  os::publish_file(folder + "/d/precious", "inside");
  os::publish_file(folder + "/bystander", "same");
  const std::string bystander = os::fingerprint_of(folder + "/bystander");
  const auto action = [&] {
    fs::rename(folder + "/twin", file);
    fs::remove_all(folder + "/d");
    fs::rename(folder + "/link", folder + "/d");
  };
  const auto check = [&] {
    EXPECT_EQ(os::read_file(outside + "/kept/precious"), "mine");
    EXPECT_FALSE(os::exists(folder + "/litter"));
    os::publish_file(folder + "/litter", "the check's");
  };
  EXPECT_GT(assay::sweep_power_cuts(folder, action, check).states, 4U);
  EXPECT_EQ(os::read_file(outside + "/kept/precious"), "mine");
  EXPECT_EQ(os::fingerprint_of(folder + "/bystander"), bystander);
  EXPECT_EQ(listing(), "bystander=same d/ f=mine");
}

TEST_F(PowerCuts, AFolderThatIsNotTemporaryHasASpareUntilTheEnd) {
  const std::string lasting = assay::detail::current_suite()->build_dir + "/power-cut-" +
                              fs::path(outside).filename().string();
  os::publish_file(lasting + "/f", "old");
  assay::sweep_power_cuts(
      lasting, [&] { write_to(lasting + "/f", "n", false); },
      [&] { EXPECT_EQ(os::read_file(lasting + ".assay-old/f"), "old"); });
  EXPECT_FALSE(os::exists(lasting + ".assay-old"));
  os::remove_tree(lasting);
}

TEST_F(PowerCuts, WhatCannotBeSweptIsAnErrorThatSaysWhy) {
  const auto refusal = [&](const std::string& where, const std::function<void()>& action) {
    return message_of([&] { assay::sweep_power_cuts(where, action, [] {}); });
  };
  EXPECT_THAT(refusal(file, std::abort), HasSubstr("it is no folder"));
  EXPECT_THAT(refusal("", std::abort), HasSubstr("it is no folder"));
  EXPECT_THAT(refusal(assay::package_dir(), std::abort), HasSubstr("which others use"));
  EXPECT_THAT(refusal(folder, [&] { syscall(SYS_unlinkat, AT_FDCWD, file.c_str(), 0); }),
              HasSubstr("f was changed by a call that the hooks cannot follow"));
  os::make_folders(folder + ".assay-old");
  EXPECT_THAT(refusal(folder, std::abort), HasSubstr("an earlier sweep was cut off"));
}

TEST_F(PowerCuts, AssaysOwnWriterLeavesTheOldBytesOrTheNew) {
  const auto action = [&] { os::write_atomically(file, "the new bytes"); };
  report = assay::sweep_power_cuts(folder, action, [&] {
    EXPECT_THAT(os::read_file(file), testing::AnyOf("old!", "the new bytes"));
  });
  EXPECT_TRUE(report.is_complete);
  EXPECT_EQ(report.calls, 4U);
}

TEST_F(PowerCuts, AssaysOwnWriterKeepsTheOldBytesBesideAFileThatItRewritesInPlace) {
  fs::create_hard_link(file, folder + "/twin");
  const auto action = [&] { os::write_atomically(file, "the new bytes"); };
  report = assay::sweep_power_cuts(folder, action, [&] {
    const std::string now = os::read_file(file);
    if (now == "old!" || now == "the new bytes") return;
    EXPECT_EQ(os::read_file_if_present(file + ".assay-old"), "old!");
  });
  EXPECT_TRUE(report.is_complete);
}

}  // namespace
}  // namespace power_cuts
