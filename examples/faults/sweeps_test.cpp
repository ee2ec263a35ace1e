// The same two sweeps over the mended code, which passes, and over the planted faults. Those run
// inside assay::run, so that their reports can be checked; `ctest -V -R Planted` prints them.
#include <gmock/gmock.h>

#include <assay/faults.hpp>
#include <cstdlib>
#include <iostream>

#include "export.hpp"

namespace {

using testing::AllOf;
using testing::HasSubstr;

const pantry::Store old_store = {{"flour", "2 kg"}};
const pantry::Store new_store = {{"flour", "1 kg"}, {"salt", "a pinch"}};

void sweep_listing(decltype(mended::list_keys) list_keys) {
  char* keys = nullptr;
  assay::sweep_allocations([&] { keys = list_keys(new_store); },
                           [&] {
                             if (keys == nullptr) return;
                             EXPECT_STREQ(keys, "flour\nsalt\n");
                             std::free(keys);
                           });
}

void sweep_saving(decltype(pantry::save) save) {
  const std::filesystem::path file = assay::temp_dir() / "pantry";
  bool saved = false;
  assay::sweep_files(
      ENOSPC,
      [&] {
        assay::without_faults([&] { pantry::save(old_store, file); });
        save(new_store, file);
        saved = true;
      },
      [&] { EXPECT_EQ(pantry::load(file), saved ? new_store : old_store); });
}

TEST(Mended, ListingSurvivesAnyFailedAllocation) { sweep_listing(mended::list_keys); }

TEST(Mended, SavingOnAFullDiskLosesNothing) { sweep_saving(pantry::save); }

std::string report_of(std::function<void()> sweep) {
  std::string text;
  const assay::Report report = assay::run({assay::test("sweep", std::move(sweep))});
  for (const auto& failure : report.failures) text += failure.message + "\n";
  std::cout << text;
  return text;
}

TEST(Planted, ASweepFindsTheUncheckedAllocation) {
  EXPECT_THAT(report_of([] { sweep_listing(planted::list_keys); }),
              AllOf(HasSubstr("budget 0: the action crashed after malloc was made to fail"),
                    HasSubstr("planted::list_keys"), HasSubstr("export.cpp:23")));
}

TEST(Planted, ASweepFindsTheLostData) {
  EXPECT_THAT(report_of([] { sweep_saving(planted::save); }),
              AllOf(HasSubstr("budget 1: the check failed after write was made to fail"),
                    HasSubstr("planted::save")));
}

}  // namespace
