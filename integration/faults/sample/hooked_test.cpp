#include <assay/faults.hpp>

TEST(Armed, FailsACheck) {
  assay::fail_allocations_after(0);
  EXPECT_EQ(1, 2);
}

TEST(Restored, FailsACheck) {
  assay::fail_allocations_after(0);
  assay::restore_allocations();
  EXPECT_EQ(1, 2);
}

TEST(Forgotten, First) { assay::fail_allocations_after(0); }

TEST(Forgotten, Second) { EXPECT_EQ(std::string(100, 'x').size(), 100U); }

extern "C" [[gnu::noinline]] void break_here() { delete new volatile int; }

TEST(Debugged, Sweeps) {
  const auto twice = [] { break_here(), break_here(); };
  EXPECT_EQ(assay::sweep_allocations(twice).faults, 2U);
}
