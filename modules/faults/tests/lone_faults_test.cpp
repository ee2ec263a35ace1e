// The faults that a sweep makes one at a time, and its search for leaked descriptors.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/uio.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <set>

#include "assay/faults.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/isolation.hpp"
#include "sample_library.hpp"

namespace lone_faults {
namespace {

namespace os = assay::detail::os;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class LoneFaults : public testing::Test {
 protected:
  LoneFaults() { os::publish_file(path, "0123456789"); }

  static std::vector<std::string> messages_of(const std::function<void()>& sweep) {
    std::vector<std::string> messages;
    for (auto& failure : assay::detail::capture(sweep).failures)
      messages.push_back(failure.message);
    return messages;
  }

  /// Every result but -1 that `call` gives in a sweep, when the file is open for it.
  std::set<long> results_of(const std::function<long(int)>& call) const {
    const std::string log = path + ".log";
    os::remove_file(log);
    long result = -1;
    const auto action = [&] {
      const int file = assay::without_faults([&] {
        os::publish_file(path, "0123456789");
        return open(path.c_str(), O_RDWR);
      });
      result = call(file);
      assay::without_faults([&] { close(file); });
    };
    assay::sweep_files(EIO, action, [&] {
      if (result >= 0) std::ofstream(log, std::ios::app) << result << '\n';
    });
    std::ifstream in(log);
    return {std::istream_iterator<long>(in), {}};
  }

  const std::string path = assay::temp_dir() / "data";
};

TEST_F(LoneFaults, CodeThatRecoversFromAnAllocationIsRun) {
  const auto action = [] {
    void* const first = sample::allocate(8);
    void* const second = sample::allocate(8);
    if (first == nullptr && second != nullptr) std::abort();
    std::free(first);
    std::free(second);
  };
  EXPECT_THAT(messages_of([&] { assay::sweep_allocations(action); }),
              ElementsAre(HasSubstr("crashed after malloc was made to fail, and no later call")));
}

TEST_F(LoneFaults, TransfersMoveHalfOfWhatTheyCould) {
  std::array<char, 100> bytes{};
  const std::array parts = {iovec{bytes.data(), 2}, iovec{bytes.data(), 6}};
  EXPECT_THAT(results_of([&](int file) { return write(file, bytes.data(), 100); }),
              ElementsAre(50, 100));
  EXPECT_THAT(results_of([&](int file) { return write(file, bytes.data(), 1); }), ElementsAre(1));
  EXPECT_THAT(results_of([&](int file) { return read(file, bytes.data(), 100); }),
              ElementsAre(5, 10));
  EXPECT_THAT(results_of([&](int file) { return pread(file, bytes.data(), 100, 6); }),
              ElementsAre(2, 4));
  EXPECT_THAT(results_of([&](int file) { return writev(file, parts.data(), 2); }),
              ElementsAre(2, 8));
  EXPECT_THAT(results_of([&](int file) { return readv(file, &parts[1], 1); }), ElementsAre(3, 6));
}

TEST_F(LoneFaults, TheStandardLibraryCopesWithShortTransfers) {
  const std::string text(20'000, 'x');
  std::string got;
  const auto action = [&] {
    if (!(std::ofstream(path) << text << std::flush)) return;
    std::filesystem::copy_file(path, path + "2", std::filesystem::copy_options::overwrite_existing);
    std::ifstream(path + "2") >> got;
  };
  const auto check = [&] { EXPECT_TRUE(got == text || assay::refused_file_calls() > 0); };
  EXPECT_GT(assay::sweep_files(EIO, action, check).lone_faults, 3U);
}

TEST_F(LoneFaults, RenamesAndRemovalsFailAndDoNothing) {
  const auto action = [&] {
    assay::without_faults([&] { os::publish_file(path, "here"); });
    std::filesystem::rename(path, path + "2");
    std::filesystem::remove(path + "2");
  };
  const auto check = [&] { EXPECT_FALSE(os::exists(path) || os::exists(path + "2")); };
  EXPECT_THAT(
      messages_of([&] { assay::sweep_files(EIO, action, check); }),
      ElementsAre(HasSubstr("after rename was made to fail"), HasSubstr("after remove was")));
  EXPECT_FALSE(os::exists(path + "2"));
}

TEST_F(LoneFaults, AFailedCloseStillCloses) {
  EXPECT_THAT(results_of([&](int file) -> long {
                const int copy = dup(file);
                const int error = close(copy) == 0 ? 0 : errno;
                return fcntl(copy, F_GETFD) < 0 ? error : 999;
              }),
              ElementsAre(0, EIO));
  EXPECT_THAT(results_of([&](int file) -> long {
                const int copy = dup(file);
                const int error = std::fclose(fdopen(copy, "r")) == 0 ? 0 : errno;
                return fcntl(copy, F_GETFD) < 0 ? error : 999;
              }),
              ElementsAre(0, EIO));
}

TEST_F(LoneFaults, ADescriptorHasLeakedOnlyIfARunWithNoFaultKeepsFewer) {
  const auto action = [&] {
    if (open((path + ".log").c_str(), O_WRONLY | O_CREAT, 0600) < 0) return;
    const int file = open(path.c_str(), O_WRONLY);
    if (file >= 0 && fsync(file) == 0) close(file);
  };
  EXPECT_THAT(messages_of([&] { assay::sweep_files(EIO, action); }),
              ElementsAre(AllOf(HasSubstr("budget 2: the action leaked a descriptor after fsync"),
                                testing::EndsWith("after the check: " + os::real_path(path)))));
}

TEST_F(LoneFaults, TheCheckMayCloseWhatTheActionLeftOpen) {
  std::ofstream out;
  const auto action = [&] {
    out.open(path);
    if (out << "x" << std::flush) out.close();
  };
  EXPECT_EQ(assay::sweep_files(EIO, action, [&] { out.close(); }).faults, 2U);
}

}  // namespace
}  // namespace lone_faults
