// Five classic bugs in saving a file. Each passes any test on a healthy machine. The sweeps find
// all five, and pass the mended code; `ctest -V -R Storage` prints their reports.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/faults.hpp>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

enum class Bug { none, swallowed_error, ignored_short_write, unchecked_rename, no_sync, leak };

bool write_all(int file, std::string_view text, Bug bug) {
  while (!text.empty()) {
    const ssize_t count = write(file, text.data(), text.size());
    if (count < 0) return bug == Bug::swallowed_error;
    if (bug == Bug::ignored_short_write) break;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

/// With no bug: true if `path` now holds `text`, and otherwise it is as it was.
bool save(const std::string& path, std::string_view text, Bug bug) {
  const std::string draft = path + ".new";
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (file < 0) return false;
  const bool is_written = write_all(file, text, bug) && (bug == Bug::no_sync || fsync(file) == 0);
  if (!is_written && bug == Bug::leak) return false;
  if (close(file) != 0 || !is_written) return false;
  return std::rename(draft.c_str(), path.c_str()) == 0 || bug == Bug::unchecked_rename;
}

std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void sweep_storage(Bug bug) {
  const std::string path = (assay::temp_dir() / "pantry").string();
  const auto reset = [&] { std::ofstream(path) << "flour"; };
  bool saved = false;
  assay::sweep_files(
      ENOSPC,
      [&] {
        assay::without_faults(reset);
        saved = save(path, "sugar", bug);
      },
      [&] { EXPECT_EQ(contents(path), saved ? "sugar" : "flour"); });

  reset();
  assay::sweep_power_cuts(
      assay::temp_dir(), [&] { save(path, "sugar", bug); },
      [&] { EXPECT_THAT(contents(path), testing::AnyOf("flour", "sugar")); });
}

TEST(Storage, TheMendedCodePasses) { sweep_storage(Bug::none); }

TEST_EACH(Storage, ASweepFindsTheBug, (Bug bug, const char* finding),
          {{Bug::swallowed_error, "after write was made to fail, and no later call"},
           {Bug::ignored_short_write, "after write was made short"},
           {Bug::unchecked_rename, "after rename was made to fail"},
           {Bug::no_sync, "lost: call 2, write: 5 bytes at 0 of pantry.new"},
           {Bug::leak, "the action leaked a descriptor after write was made to fail"}}) {
  const assay::Report report = assay::run({assay::test("sweep", [=] { sweep_storage(bug); })});
  ASSERT_FALSE(report.failures.empty());
  std::cout << report.failures[0].message << '\n';
  EXPECT_THAT(report.failures[0].message, testing::HasSubstr(finding));
}

}  // namespace
