// Both sweeps over the code that writes users' files: whatever call fails, a file is whole, old or
// new, nothing is left beside it, and no write is claimed that did not happen.
#include <gmock/gmock.h>

#include "assay/faults.hpp"
#include "assay/property/regression.hpp"
#include "assay/snapshot/source.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace {

namespace os = assay::detail::os;
using assay::detail::Change;

class Writers : public testing::Test {
 protected:
  Writers() {
    suite.package_dir = assay::temp_dir() / "package";
    suite.state_dir = assay::temp_dir() / "state";
    suite.snapshot_dir = suite.package_dir + "/snapshots";
    suite.regression_dir = suite.package_dir + "/regressions";
    suite.module = "module";
  }

  /// `write` returns whether it wrote `after` to `path`, which holds `before`.
  void sweep(const std::string& path, const std::optional<std::string>& before,
             const std::string& after, const std::function<bool()>& write) const {
    bool claimed = false;
    const auto action = [&] {
      assay::without_faults([&] {
        os::make_folders(suite.package_dir);
        os::remove_tree(suite.package_dir);
        os::make_folders(suite.package_dir);
        if (before) os::write_atomically(path, *before);
      });
      claimed = write();
    };
    const auto check = [&] {
      const std::optional<std::string> now = os::read_file_if_present(path);
      EXPECT_THAT(now, testing::AnyOf(claimed ? after : before, after));
      EXPECT_TRUE(claimed || assay::refused_allocations() + assay::refused_file_calls() > 0);
      for (const auto& entry : std::filesystem::recursive_directory_iterator(suite.package_dir)) {
        if (entry.is_directory() || entry.path() == path) continue;
        EXPECT_EQ(entry.path().filename(), ".gitattributes");
        EXPECT_THAT(os::read_file(entry.path()), testing::EndsWith("* -text\n"));
      }
    };
    // At the least: the open, the write and the sync of the new file.
    EXPECT_GE(assay::sweep_files(ENOSPC, action, check).faults, 3U);
    EXPECT_GE(assay::sweep_allocations(action, check).faults, 3U);
  }

  void sweep(const Change& change, const std::optional<std::string>& before,
             const std::string& after) const {
    const std::vector<Change> changes = {change};
    sweep(change.path, before, after,
          [&] { return !assay::detail::apply_changes(changes).written.empty(); });
  }

  assay::detail::Suite suite;
};

TEST_F(Writers, ANewSnapshotIsWholeOrAbsent) {
  sweep({.path = suite.snapshot_dir + "/module/test-1.snap", .suite = &suite, .value = "new"},
        std::nullopt, "new");
}

TEST_F(Writers, AChangedSnapshotIsOldOrNew) {
  const std::string large(100000, 'n');
  sweep({.path = suite.snapshot_dir + "/module/test-1.snap",
         .suite = &suite,
         .value = large,
         .previous = "old"},
        "old", large);
}

TEST_F(Writers, ASourceIsOldOrNew) {
  const std::string before = "void test() { EXPECT_SNAPSHOT(greeting(), \"old\"); }\n";
  sweep({.kind = Change::Kind::in_source,
         .path = suite.package_dir + "/test.cpp",
         .suite = &suite,
         .value = "new",
         .line = 1,
         .built = std::make_shared<assay::detail::Source>(before)},
        before, "void test() { EXPECT_SNAPSHOT(greeting(), \"new\"); }\n");
}

TEST_F(Writers, ASavedRegressionIsWholeOrAbsent) {
  const assay::detail::Regression regression = {.draws = {1, 2}, .input = {"{ 1, 2 }"}};
  const std::string folder = suite.regression_dir + "/module";
  sweep(folder + "/test", std::nullopt, format_regression(regression),
        [&] { return !save_regression(regression, folder, "test").empty(); });
}

TEST_F(Writers, ARegressionFromAnotherMachineIsWholeOrAbsent) {
  sweep({.kind = Change::Kind::regression,
         .path = suite.regression_dir + "/module/test",
         .suite = &suite,
         .value = "1\n2\n"},
        std::nullopt, "1\n2\n");
}

}  // namespace
