#include <gmock/gmock.h>

#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/context.hpp"
#include "run/failure_order.hpp"
#include "watch/saves.hpp"
#include "watch/watch_keys.hpp"

namespace assay::detail {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SavesTest : public testing::Test {
 protected:
  /// A whole run, during which these change.
  std::set<std::string> pending_after(const std::vector<TreeChange>& changes) {
    saves.start_run();
    for (const TreeChange& change : changes) saves.take(change, true);
    saves.finish_run();
    return saves.pending();
  }

  std::uint64_t content = 1;
  Saves saves{[](const std::string& path) { return path.ends_with(".cpp"); },
              [this](const std::string&) { return content; }};
};

TEST_F(SavesTest, EverySaveOfASourceOutdatesTheRunAtOnce) {
  for (int time = 0; time < 4; ++time) {
    saves.start_run();
    ++content;
    saves.take({"a.cpp"}, true);
    EXPECT_THAT(saves.pending(), ElementsAre("a.cpp"));
  }
}

TEST_F(SavesTest, AFileThatEachRunWritesStartsOneMoreAtMost) {
  EXPECT_THAT(pending_after({{"out.txt"}, {"new.txt", true}}), ElementsAre("out.txt"));
  EXPECT_THAT(pending_after({{"out.txt"}, {"new.txt"}}), IsEmpty());
  saves.take({"out.txt"}, false);
  EXPECT_THAT(saves.pending(), ElementsAre("out.txt"));
}

TEST_F(SavesTest, ASourceThatEachBuildWritesCountsOnlyWithNewBytes) {
  pending_after({{"made.cpp"}});
  pending_after({{"made.cpp"}});
  EXPECT_THAT(pending_after({{"made.cpp"}}), IsEmpty());
  saves.start_run();
  saves.take({"made.cpp"}, true);
  ++content;
  saves.settle();
  EXPECT_THAT(saves.pending(), ElementsAre("made.cpp"));
}

TEST(SourceTreeTest, FollowsFoldersThatComeAndGoAndLinks) {
  const os::TemporaryFolder scratch(os::temporary_root());
  const std::string top = os::real_path(scratch.path()) + "/top";
  os::publish_file(top + "/old/a", "1");
  os::publish_file(top + "-outside", "1");
  os::make_symlink(top + "-outside", top + "/old/link");
  os::make_symlink(top, top + "/old/loop");
  SourceTree tree([](const std::string& path) { return !path.ends_with("unwanted"); });
  tree.add(top);
  const auto changed = [&] {
    std::set<std::string> paths;
    for (const TreeChange& change : tree.take_changes())
      paths.insert(change.path.substr(top.size()));
    return paths;
  };
  EXPECT_THAT(changed(), IsEmpty());
  os::publish_file(top + "/new/deep/b", "1");
  os::publish_file(top + "/unwanted/c", "1");
  EXPECT_THAT(changed(), ElementsAre("/new/deep/b"));
  os::remove_tree(top + "/new");
  os::publish_file(top + "/new/deep/d", "1");
  EXPECT_THAT(changed(), ElementsAre("/new/deep/b", "/new/deep/d"));
  os::publish_file(top + "/new/deep/d", "22");
  os::publish_file(top + "-outside", "22");
  EXPECT_THAT(changed(), ElementsAre("-outside", "/new/deep/d"));
}

TEST(FailureOrderTest, GoesByLastFailureThenBySavedFileThenByTime) {
  const std::string build = temp_dir() / "build";
  os::make_folders(build);
  const Project project{.build_dir = build, .state_dir = build};
  ListedSuite listed{
      .tests = {
          {.name = "Failed"}, {.name = "WordList.Sorts"}, {.name = "Quick"}, {.name = "Slow"}}};
  listed.suite.state_dir = build;
  History history(project);
  history.update({{.name = "Failed", .status = Status::failed, .duration_ms = 9000},
                  {.name = "Slow", .status = Status::passed, .duration_ms = 900}},
                 {});
  FailureOrder order(project, history, {"/src/word_list.cpp"});
  for (std::size_t i = 1; i < listed.tests.size(); ++i)
    EXPECT_GT(order.priority_of({&listed, &listed.tests[i - 1]}),
              order.priority_of({&listed, &listed.tests[i]}))
        << i;
}

TEST(WatchKeysTest, AFilterIsTypedCorrectedAndGivenUp) {
  WatchKeys keys;
  std::string echo;
  const auto type = [&](std::string_view text) {
    for (const char key : text) EXPECT_NE(keys.take(key, echo), WatchKeys::Action::quit);
    return keys.words().value();
  };
  EXPECT_THAT(type("/qé\x7f"
                   "a  b\r"),
              ElementsAre("qa", "b"));
  EXPECT_THAT(type("/other\x1b"), ElementsAre("qa", "b"));
  EXPECT_THAT(type("a"), IsEmpty());
}

}  // namespace
}  // namespace assay::detail
