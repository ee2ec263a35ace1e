#include <dirent.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cwchar>
#include <fstream>

#include "assay/base/error.hpp"
#include "assay/faults.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/trial/isolation.hpp"
#include "sample_library.hpp"

namespace {

namespace fs = std::filesystem;
namespace os = assay::detail::os;

struct FileCall {
  const char* name;
  std::function<bool()> succeeds;
};

class Files : public testing::Test {
 protected:
  Files() { os::publish_file(path, "0123456789"); }

  /// Each call must use exactly one of the budget, and then fail with the errno that was asked for.
  static void expect_counted_once(const std::vector<FileCall>& calls) {
    for (const auto& [name, succeeds] : calls) {
      assay::fail_files_after(2, EDQUOT);
      const std::array results = {succeeds(), succeeds(), succeeds(), (errno = 0, succeeds())};
      const int error = errno;
      assay::restore_files();
      EXPECT_THAT(results, testing::ElementsAre(true, true, false, false)) << name;
      EXPECT_EQ(error, EDQUOT) << name;
      EXPECT_TRUE(succeeds()) << name;
    }
  }

  static bool closed(int file) { return file >= 0 && close(file) == 0; }
  static bool closed(std::FILE* stream) { return stream != nullptr && std::fclose(stream) == 0; }

  const std::string folder = assay::temp_dir();
  const std::string path = folder + "/data";
};

TEST_F(Files, EveryOpenCountsOnce) {
  const char* name = path.c_str();
  std::string pattern;
  const auto fresh = [&] { return (pattern = folder + "/XXXXXX").data(); };
  const auto reopened = [&](auto reopen) {
    std::FILE* stream = fdopen(dup(STDERR_FILENO), "w");
    const bool succeeded = reopen(name, "r", stream) != nullptr;
    const int error = errno;
    std::fclose(stream);
    errno = error;
    return succeeded;
  };
  expect_counted_once({
      {"open", [&] { return closed(open(name, O_RDONLY)); }},
      {"open64", [&] { return closed(open64(name, O_RDONLY)); }},
      {"open of a device", [&] { return closed(open("/dev/zero", O_RDONLY)); }},
      {"open of a folder", [&] { return closed(open(folder.c_str(), O_RDONLY | O_DIRECTORY)); }},
      {"openat", [&] { return closed(openat(AT_FDCWD, name, O_RDONLY)); }},
      {"openat64", [&] { return closed(openat64(AT_FDCWD, name, O_RDONLY)); }},
      {"__open_2", [&] { return sample::open_with(name, O_RDONLY); }},
      {"__openat_2", [&] { return sample::openat_with(name, O_RDONLY); }},
      {"creat", [&] { return closed(creat(name, 0600)); }},
      {"creat64", [&] { return closed(creat64(name, 0600)); }},
      {"mkstemp", [&] { return closed(mkstemp(fresh())); }},
      {"mkostemp64", [&] { return closed(mkostemp64(fresh(), O_CLOEXEC)); }},
      {"mkstemps", [&] { return closed(mkstemps(fresh(), 0)); }},
      {"mkostemps", [&] { return closed(mkostemps(fresh(), 0, O_CLOEXEC)); }},
      {"fopen", [&] { return closed(std::fopen(name, "r")); }},
      {"fopen64", [&] { return closed(fopen64(name, "r")); }},
      {"freopen", [&] { return reopened(std::freopen); }},
      {"freopen64", [&] { return reopened(freopen64); }},
      {"tmpfile", [&] { return closed(std::tmpfile()); }},
      {"ifstream", [&] { return std::ifstream(path).is_open(); }},
      {"ofstream", [&] { return std::ofstream(path).is_open(); }},
  });
}

TEST_F(Files, ACreatingOpenKeepsItsMode) {
  ASSERT_TRUE(closed(open((folder + "/a").c_str(), O_CREAT | O_WRONLY, 0500)));
  ASSERT_TRUE(closed(openat(AT_FDCWD, (folder + "/b").c_str(), O_CREAT | O_WRONLY, 0300)));
  EXPECT_EQ(fs::status(folder + "/a").permissions(), fs::perms{0500});
  EXPECT_EQ(fs::status(folder + "/b").permissions(), fs::perms{0300});
}

TEST_F(Files, EveryTransferCountsOnce) {
  const os::Descriptor owner(open(path.c_str(), O_RDWR));
  const os::Descriptor copy(open((folder + "/copy").c_str(), O_RDWR | O_CREAT, 0600));
  const os::Pipe pipe = os::make_pipe();
  const int file = owner.get();
  char byte = 'x';
  const iovec part{&byte, 1};
  off64_t at = 0;
  expect_counted_once({
      {"read", [&] { return read(file, &byte, 1) >= 0; }},
      {"readv", [&] { return readv(file, &part, 1) >= 0; }},
      {"pread", [&] { return pread(file, &byte, 1, 0) >= 0; }},
      {"pread64", [&] { return pread64(file, &byte, 1, 0) >= 0; }},
      {"preadv", [&] { return preadv(file, &part, 1, 0) >= 0; }},
      {"preadv64v2", [&] { return preadv64v2(file, &part, 1, 0, 0) >= 0; }},
      {"__read_chk", [&] { return sample::read_some(file, 1); }},
      {"__pread64_chk", [&] { return sample::pread_some(file, 1); }},
      {"write", [&] { return write(file, &byte, 1) >= 0; }},
      {"writev", [&] { return writev(file, &part, 1) >= 0; }},
      {"pwrite", [&] { return pwrite(file, &byte, 1, 0) >= 0; }},
      {"pwrite64", [&] { return pwrite64(file, &byte, 1, 0) >= 0; }},
      {"pwritev64", [&] { return pwritev64(file, &part, 1, 0) >= 0; }},
      {"pwritev2", [&] { return pwritev2(file, &part, 1, 0, 0) >= 0; }},
      {"fsync", [&] { return fsync(file) == 0; }},
      {"fdatasync", [&] { return fdatasync(file) == 0; }},
      {"sync_file_range", [&] { return sync_file_range(file, 0, 1, 0) == 0; }},
      {"ftruncate", [&] { return ftruncate(file, 20) == 0; }},
      {"ftruncate64", [&] { return ftruncate64(file, 20) == 0; }},
      {"truncate", [&] { return truncate(path.c_str(), 20) == 0; }},
      {"posix_fallocate", [&] { return (errno = posix_fallocate(file, 0, 20)) == 0; }},
      {"sendfile", [&] { return sendfile64(copy.get(), file, &at, 1) >= 0; }},
      {"splice", [&] { return splice(file, &at, pipe.write.get(), nullptr, 1, 0) >= 0; }},
      {"copy_file_range",
       [&] { return copy_file_range(file, &at, copy.get(), nullptr, 1, 0) >= 0; }},
  });
}

TEST_F(Files, StreamsCountWhereTheirBufferMeetsTheDisk) {
  std::FILE* narrow = std::fopen((folder + "/narrow").c_str(), "w");
  std::FILE* wide = std::fopen((folder + "/wide").c_str(), "w");
  std::FILE* source = std::fopen(path.c_str(), "r");
  std::setvbuf(source, nullptr, _IONBF, 0);
  std::ofstream out(folder + "/out");
  std::ifstream in(path);
  expect_counted_once({
      {"fputs", [&] { return std::fputs("x", narrow) >= 0 && std::fflush(narrow) == 0; }},
      {"__fprintf_chk", [&] { return sample::print_and_flush(narrow, 7); }},
      {"fputwc", [&] { return std::fputwc(L'x', wide) != WEOF && std::fflush(wide) == 0; }},
      {"fgetc", [&] { return std::fgetc(source) != EOF; }},
      {"ofstream", [&] { return out.clear(), (out << 'x' << std::flush).good(); }},
      {"ifstream", [&] { return in.clear(), in.seekg(0).get() != EOF; }},
  });
  for (std::FILE* stream : {narrow, wide, source}) EXPECT_TRUE(closed(stream));
}

TEST_F(Files, ABufferedWriteFailsAtTheCloseAndReachesNoDisk) {
  assay::fail_files_after(1, ENOSPC);
  std::FILE* stream = std::fopen(path.c_str(), "w");
  const int printed = std::fprintf(stream, "%s", "new");
  const int closing = std::fclose(stream);
  const int error = errno;
  assay::restore_files();
  EXPECT_EQ(printed, 3);
  EXPECT_EQ(closing, EOF);
  EXPECT_EQ(error, ENOSPC);
  EXPECT_EQ(assay::refused_file_calls(), 1U);
  EXPECT_EQ(os::read_file(path), "");
}

TEST_F(Files, AFailedStreamCallSetsItsErrorMark) {
  std::FILE* stream = std::fopen(path.c_str(), "r+");
  std::string block(100000, 'x');
  assay::fail_files_after(0, EIO);
  EXPECT_EQ(std::fread(block.data(), 1, block.size(), stream), 0U);
  EXPECT_TRUE(std::ferror(stream) != 0 && std::feof(stream) == 0);
  std::clearerr(stream);
  EXPECT_LT(std::fwrite(block.data(), 1, block.size(), stream), block.size());
  EXPECT_NE(std::ferror(stream), 0);
  std::fclose(stream);
}

TEST_F(Files, PipesSocketsDevicesRenamesAndListingsAreExempt) {
  const os::Pipe pipe = os::make_pipe();
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const os::Descriptor near(ends[0]);
  const os::Descriptor far(ends[1]);
  const os::Descriptor device(open("/dev/zero", O_WRONLY));
  char byte = 0;

  assay::fail_files_after(0, EIO);
  EXPECT_EQ(write(pipe.write.get(), "x", 1), 1);
  EXPECT_EQ(read(pipe.read.get(), &byte, 1), 1);
  EXPECT_EQ(write(near.get(), "x", 1), 1);
  EXPECT_EQ(read(far.get(), &byte, 1), 1);
  EXPECT_EQ(write(device.get(), "x", 1), 1);
  fs::rename(path, path + "2");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  EXPECT_EQ(std::distance(fs::recursive_directory_iterator(folder), {}), 1);
  EXPECT_EQ(closedir(opendir(folder.c_str())), 0);
  EXPECT_EQ(assay::refused_file_calls(), 0U);
}

TEST_F(Files, StandardStreamsAreExemptWhenTheyAreRegularFiles) {
  const assay::detail::Outcome outcome = assay::detail::isolate([&] {
    dup2(open(path.c_str(), O_WRONLY | O_TRUNC), STDOUT_FILENO);
    assay::fail_files_after(0, EIO);
    EXPECT_EQ(write(STDOUT_FILENO, "a", 1), 1);
    std::fputs("b", stdout);
    EXPECT_EQ(std::fflush(stdout), 0);
  });
  EXPECT_EQ(outcome.status, assay::detail::Status::passed);
  EXPECT_EQ(os::read_file(path), "ab");
}

TEST_F(Files, AssayCodeThatATestCallsIsNotExempt) {
  EXPECT_THROW(assay::with_failing_files(0, ENOSPC, [&] { os::write_atomically(path, "new"); }),
               assay::Error);
  EXPECT_EQ(os::read_file(path), "0123456789");
}

TEST_F(Files, TheTwoBudgetsAreApart) {
  assay::fail_files_after(0, EIO);
  assay::restore_allocations();
  EXPECT_FALSE(sample::open_with(path.c_str(), O_RDONLY));
  EXPECT_EQ(std::string(100, 'x').size(), 100U);
  assay::restore_files();
  EXPECT_TRUE(assay::with_failing_allocations(
      0, [&] { return sample::open_with(path.c_str(), O_RDONLY); }));
}

}  // namespace
