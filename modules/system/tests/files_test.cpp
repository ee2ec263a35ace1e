#include "assay/system/files.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <filesystem>

#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/reused_file.hpp"
#include "assay/trial/isolation.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string here(const std::string& name) { return temp_dir() / name; }

/// Root may do anything, so permissions are tried as a user who owns nothing else.
void as_another_user(FunctionRef<void(const std::string& folder)> body) {
  const Outcome outcome = isolate(
      [&] {
        constexpr uid_t nobody = 65534;
        ASSERT_TRUE(geteuid() != 0 || (setgid(nobody) == 0 && setuid(nobody) == 0));
        const TemporaryFolder folder("/tmp");
        body(folder.path());
      },
      {.checks_exit = false});
  for (const Failure& failure : outcome.failures) ADD_FAILURE() << failure.message;
}

TEST(WriteAtomically, KeepsTheModeAndWritesThroughALink) {
  write_atomically(here("a/file"), "old");
  fs::permissions(here("a/file"), fs::perms(0751));
  fs::create_symlink("a/file", here("link"));
  write_atomically(here("link"), "new");
  EXPECT_TRUE(fs::is_symlink(here("link")));
  EXPECT_EQ(read_file(here("a/file")), "new");
  EXPECT_EQ(fs::status(here("a/file")).permissions(), fs::perms(0751));
  EXPECT_THAT(list_folder(here("a")), ElementsAre("file"));
}

TEST(WriteAtomically, RefusesAReadOnlyFileAndADevice) {
  write_atomically(here("file"), "old");
  fs::permissions(here("file"), fs::perms(0444));
  EXPECT_THAT([] { write_atomically(here("file"), "new"); },
              ThrowsMessage<Error>(HasSubstr(here("file"))));
  EXPECT_EQ(read_file(here("file")), "old");
  ASSERT_EQ(mkfifo(here("fifo").c_str(), 0600), 0);
  EXPECT_THROW(write_atomically(here("fifo"), "new"), Error);
}

TEST(ReusedFile, HoldsJustTheLastWritersLine) {
  ReusedFile first(here("new/outcome"));
  ReusedFile second(here("new/outcome"));
  first.write(std::string(5000, 'x') + "\n");
  second.write("second\n");
  EXPECT_EQ(read_file(here("new/outcome")), "second\n");
  first.write("first\n");
  EXPECT_EQ(read_file(here("new/outcome")), "first \n");
  remove_tree(here("new"));
  first.write("again\n");
  EXPECT_EQ(read_file(here("new/outcome")), "again\n");
}

TEST(RemoveTree, FollowsNoLink) {
  publish_file(here("kept/file"), "x");
  make_folders(here("tree"));
  fs::create_directory_symlink(here("kept"), here("tree/link"));
  fs::create_directory_symlink(here("kept"), here("top"));
  remove_tree(here("tree"));
  remove_tree(here("top"));
  EXPECT_THAT(list_folder(temp_dir().string()), ElementsAre("kept"));
  EXPECT_TRUE(exists(here("kept/file")));
}

TEST(RemoveTree, GoesDeeperThanAPathCanName) {
  make_folders(here("tree"));
  Descriptor folder(open(here("tree").c_str(), O_RDONLY));
  const std::string name(100, 'd');
  for (int depth = 0; depth < 70; ++depth) {
    ASSERT_EQ(mkdirat(folder.get(), name.c_str(), 0700), 0);
    folder = Descriptor(openat(folder.get(), name.c_str(), O_RDONLY));
  }
  EXPECT_THAT([] { remove_tree(here("tree"), {.depth = 64}); },
              ThrowsMessage<Error>(HasSubstr("64 folders deep")));
  remove_tree(here("tree"));
  EXPECT_FALSE(exists(here("tree")));
}

TEST(RemoveTree, CopesWithFoldersThatForbidIt) {
  as_another_user([](const std::string& folder) {
    publish_file(folder + "/tree/closed/file", "x");
    fs::permissions(folder + "/tree/closed", fs::perms::none);
    fs::permissions(folder + "/tree", fs::perms(0500));
    remove_tree(folder + "/tree");
    EXPECT_FALSE(exists(folder + "/tree"));
  });
}

TEST(CopyTree, LeavesNoLinkThroughWhichATestCouldChangeTheOriginal) {
  publish_file(here("outside"), "original");
  publish_file(here("data/file"), "x");
  fs::create_symlink("../outside", here("data/up"));
  fs::create_symlink("file", here("data/down"));
  copy_tree(here("data"), here("copy"));
  overwrite_file(here("copy/up"), "changed");
  EXPECT_EQ(read_file(here("outside")), "original");
  EXPECT_EQ(fs::read_symlink(here("copy/down")), "file");
}

TEST(TemporaryFolder, IsAbandonedOnlyOnceItsOwnerHasGone) {
  const std::string parent = temp_dir();
  const TemporaryFolder live(parent);
  make_folders(here("assay-1-mine"));
  std::optional<Child> child = fork_child();
  if (!child) {
    const TemporaryFolder left(parent);
    exit_now(0);
  }
  child->wait();
  const auto abandoned = abandoned_folders(parent);
  ASSERT_EQ(abandoned.size(), 1U);
  EXPECT_EQ(abandoned[0].owner, child->id());
}

TEST(TemporaryFolder, IsAsNewAfterAReset) {
  TemporaryFolder folder(temp_dir());
  publish_file(folder.path() + "/file", "x");
  fs::permissions(folder.path(), fs::perms(0777));
  folder.reset();
  EXPECT_TRUE(folder.is_empty());
  EXPECT_EQ(fs::status(folder.path()).permissions(), fs::perms::owner_all);
}

TEST(TemporaryFolder, IsKeptAsASpareOnlyWhenItIsAsNew) {
  make_folders(here("live"));
  { const TemporaryFolder unused(here("live"), here("spares")); }
  EXPECT_EQ(list_folder(here("spares")).size(), 1U);
  {
    const TemporaryFolder used(here("live"), here("spares"));
    EXPECT_THAT(list_folder(here("spares")), ElementsAre());
    publish_file(used.path() + "/file", "x");
  }
  EXPECT_THAT(list_folder(here("spares")), ElementsAre());
  EXPECT_THAT(list_folder(here("live")), ElementsAre());
}

}  // namespace
}  // namespace assay::detail::os
