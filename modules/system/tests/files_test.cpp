#include "assay/system/files.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <csignal>
#include <filesystem>

#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/reused_file.hpp"
#include "assay/trial/isolation.hpp"
#include "error_text.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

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
  EXPECT_THAT(error_text([] { write_atomically(here("file"), "new"); }), HasSubstr(here("file")));
  EXPECT_EQ(read_file(here("file")), "old");
  ASSERT_EQ(mkfifo(here("fifo").c_str(), 0600), 0);
  EXPECT_THROW(write_atomically(here("fifo"), "new"), Error);
}

std::string attribute(const std::string& path, const char* name) {
  std::string value(100, '\0');
  const ssize_t size = getxattr(path.c_str(), name, value.data(), value.size());
  return size < 0 ? "none" : value.substr(0, static_cast<std::size_t>(size));
}

bool set_attribute(const std::string& path, const char* name, std::string_view value) {
  return setxattr(path.c_str(), name, value.data(), value.size(), 0) == 0;
}

constexpr const char* acl_name = "system.posix_acl_access";
/// user::rw-, user:7:rw-, group::r--, mask::rw-, other::---, as the kernel takes it.
constexpr std::string_view shared_acl(
    "\2\0\0\0\1\0\6\0\xff\xff\xff\xff\2\0\6\0\7\0\0\0\4\0\4\0\xff\xff\xff\xff"
    "\x10\0\6\0\xff\xff\xff\xff\x20\0\0\0\xff\xff\xff\xff",
    44);

TEST(WriteAtomically, KeepsTheAclAndOtherAttributes) {
  write_atomically(here("file"), "old");
  if (!set_attribute(here("file"), acl_name, shared_acl) ||
      !set_attribute(here("file"), "user.origin", "mine")) {
    GTEST_SKIP() << "this file system has no such attributes";
  }
  write_atomically(here("file"), "new");
  EXPECT_EQ(attribute(here("file"), acl_name), shared_acl);
  EXPECT_EQ(attribute(here("file"), "user.origin"), "mine");
}

TEST(WriteAtomically, GivesAnOldFileNoAclFromItsFolder) {
  write_atomically(here("a/file"), "old");
  if (!set_attribute(here("a"), "system.posix_acl_default", shared_acl)) {
    GTEST_SKIP() << "this file system has no ACLs";
  }
  write_atomically(here("a/file"), "new");
  EXPECT_EQ(attribute(here("a/file"), acl_name), "none");
}

TEST(WriteAtomically, KeepsAHardLinkAndItsBytesOnAFullDisk) {
  write_atomically(here("file"), "a long old text");
  fs::create_hard_link(here("file"), here("twin"));
  write_atomically(here("file"), "new");
  EXPECT_EQ(read_file(here("twin")), "new");

  std::optional<Child> child = fork_child();
  if (!child) {
    const rlimit small{100, 100};
    setrlimit(RLIMIT_FSIZE, &small);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
      write_atomically(here("file"), std::string(1000, 'x'));
    } catch (const Error&) {
      exit_now(0);
    }
    exit_now(1);
  }
  EXPECT_TRUE(child->wait().succeeded());
  EXPECT_EQ(read_file(here("twin")), "new");
  EXPECT_THAT(list_folder(temp_dir().string()), ElementsAre("file", "twin"));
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
  EXPECT_THAT(error_text([] { remove_tree(here("tree"), {.depth = 64}); }),
              HasSubstr("64 folders deep"));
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

TEST(CopyTree, KeepsWhatIsWrittenThroughADanglingLinkInTheCopy) {
  make_folders(here("data"));
  fs::create_symlink(here("absent"), here("data/absolute"));
  fs::create_symlink("../absent", here("data/relative"));
  copy_tree(here("data"), here("copy"));
  for (const char* link : {"copy/absolute", "copy/relative"}) {
    EXPECT_TRUE(fs::is_symlink(here(link)) && !exists(here(link)));
    overwrite_file(here(link), "written");
  }
  EXPECT_THAT(list_folder(temp_dir().string()), ElementsAre("copy", "data"));
}

TEST(CopyTree, KeepsALinkThatStaysInsideWhatIsCopied) {
  publish_file(here("data/a/file"), "x");
  publish_file(here("more/file"), "x");
  fs::create_symlink("../a/file", here("data/a/around"));
  fs::create_symlink(here("data/a/file"), here("data/absolute"));
  fs::create_symlink("..", here("data/a/cycle"));
  fs::create_symlink("../more/file", here("data/across"));
  copy_trees({{here("data"), here("copy")}, {here("more"), here("more copy")}});
  EXPECT_EQ(fs::read_symlink(here("copy/a/around")), "file");
  EXPECT_EQ(fs::read_symlink(here("copy/absolute")), "a/file");
  EXPECT_EQ(fs::read_symlink(here("copy/a/cycle")), "..");
  EXPECT_EQ(fs::read_symlink(here("copy/across")), "../more copy/file");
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
  EXPECT_TRUE(list_folder(folder.path()).empty());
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
