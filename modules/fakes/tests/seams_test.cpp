// One contract for each interface, run on the fake and on its real twin.
#include <gmock/gmock.h>

#include "assay/fakes.hpp"
#include "assay/system/process.hpp"

namespace {

using testing::ElementsAre;

int errno_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::filesystem::filesystem_error& error) {
    return error.code().value();
  }
  return 0;
}

template <class Fs>
class FileSystemContract : public testing::Test {
 protected:
  FileSystemContract() { files.make_folders(home); }

  Fs twin;
  assay::FileSystem& files = twin;
  const std::filesystem::path home = assay::temp_dir() / "caf\u00e9 home";
};
using FileSystems = testing::Types<assay::MemoryFs, assay::RealFs>;
TYPED_TEST_SUITE(FileSystemContract, FileSystems, );

TYPED_TEST(FileSystemContract, KeepsBytesExactly) {
  const auto file = this->home / "file";
  const std::string bytes = std::string("a\0\r\n\xff", 5) + std::string(200000, 'x');
  this->files.write(file, "to be replaced");
  this->files.write(file, bytes);
  this->files.append(file, "end");
  EXPECT_EQ(this->files.read(file), bytes + "end");
  EXPECT_EQ(this->files.status(file).value().size, bytes.size() + 3);
}

TYPED_TEST(FileSystemContract, MovesListsAndRemoves) {
  assay::FileSystem& disk = this->files;
  disk.make_folders(this->home / "b/c");
  disk.make_folders(this->home / "b/c/");
  disk.write(this->home / "b/c/file", "text");
  disk.write(this->home / "z", "");
  disk.rename(this->home / "b", this->home / "a");
  EXPECT_THAT(disk.list(this->home), ElementsAre("a", "z"));
  EXPECT_EQ(disk.read(this->home / "a/c/../c/file"), "text");
  EXPECT_TRUE(disk.status(this->home / "a").value().is_folder);
  disk.remove(this->home / "z");
  EXPECT_FALSE(disk.exists(this->home / "z"));
}

TYPED_TEST(FileSystemContract, FailsWithThePosixError) {
  assay::FileSystem& disk = this->files;
  const auto file = this->home / "file";
  disk.write(file, "text");
  EXPECT_EQ(errno_of([&] { disk.read(this->home / "missing"); }), ENOENT);
  EXPECT_EQ(errno_of([&] { disk.read(""); }), ENOENT);
  EXPECT_EQ(errno_of([&] { disk.read(this->home); }), EISDIR);
  EXPECT_EQ(errno_of([&] { disk.write(file / "below", ""); }), ENOTDIR);
  EXPECT_EQ(errno_of([&] { disk.make_folders(file); }), EEXIST);
  EXPECT_EQ(errno_of([&] { disk.remove(this->home); }), ENOTEMPTY);
  EXPECT_EQ(errno_of([&] { disk.rename(this->home, this->home / "inside"); }), EINVAL);
  EXPECT_EQ(errno_of([&] { disk.write(this->home / std::string(256, 'n'), ""); }), ENAMETOOLONG);
  EXPECT_EQ(errno_of([&] { disk.read(this->home.string() + std::string(4096, '/')); }),
            ENAMETOOLONG);
  EXPECT_EQ(errno_of([&] { disk.write(file.string() + std::string("\0x", 2), ""); }), EINVAL);
  EXPECT_EQ(disk.read(file), "text");
}

TEST(MemoryFs, TouchesNoDisk) {
  assay::MemoryFs files;
  files.make_folders(assay::temp_dir());
  files.write(assay::temp_dir() / "file", "text");
  files.write("relative", "text");
  EXPECT_TRUE(std::filesystem::is_empty(assay::temp_dir()));
  EXPECT_EQ(files.read("/../relative"), "text");
}

TEST(MemoryFs, AFullOneKeepsWhatFitsUntilRoomIsMade) {
  assay::MemoryFs files;
  files.set_capacity(6);
  files.write("a", "1234");
  EXPECT_EQ(errno_of([&] { files.write("b", "5678"); }), ENOSPC);
  EXPECT_EQ(files.read("b"), "56");
  files.rename("b", "a");
  files.append("a", "7890");
  files.remove("a");
  files.write("c", "123456");
  files.write("c", "654321");
  EXPECT_EQ(files.read("c"), "654321");
}

TEST(RealFs, ReportsAWriteThatFailsAtTheClose) {
  EXPECT_EQ(errno_of([] { assay::RealFs().write("/dev/full", "text"); }), ENOSPC);
}

std::string output_of(std::vector<std::string> command) {
  std::string line = assay::detail::os::run_capturing({.arguments = std::move(command)}).output;
  return line.substr(0, line.find('\n'));
}

void expect_describes(assay::SystemInfo& sys, const assay::ScriptedSys::Answers& machine) {
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(sys.host_name(), machine.host_name);
    EXPECT_EQ(sys.cpu_count(), machine.cpu_count);
    EXPECT_EQ(sys.user(), machine.user);
  }
}

TEST(SystemInfoContract, HoldsForTheFakeAndItsTwin) {
  const assay::ScriptedEnv env{{"OMP_NUM_THREADS", std::nullopt}, {"USER", "someone else"}};
  const assay::ScriptedSys::Answers machine = {
      output_of({"uname", "-n"}), std::stoi(output_of({"nproc"})), output_of({"id", "-un"})};
  assay::RealSys real;
  expect_describes(real, machine);
  assay::ScriptedSys scripted(machine);
  expect_describes(scripted, machine);
}

}  // namespace
