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

TEST(Idle, Sweeps) {
  assay::sweep_allocations([] {});
}

extern "C" [[gnu::noinline]] void break_here() { delete new volatile int; }

TEST(Debugged, Sweeps) {
  const auto twice = [] { break_here(), break_here(); };
  EXPECT_EQ(assay::sweep_allocations(twice).faults, 2U);
}

bool has_memory() {
  void* volatile memory = std::malloc(1);
  const bool got = memory != nullptr;
  std::free(memory);
  return got;
}

TEST(Inside, AFailedCheckIsFound) {
  assay::sweep_allocations([] {
    has_memory();
    const bool second = has_memory();
    has_memory();
    try {
      EXPECT_EQ(second, true);
    } catch (const std::bad_alloc&) {
      has_memory();
    }
  });
}

TEST(Inside, ACheckThatHoldsPasses) {
  const assay::SweepReport report = assay::sweep_allocations([] {
    const int granted = int{has_memory()} + int{has_memory()};
    EXPECT_LE(granted, 2);
    break_here();
  });
  EXPECT_EQ(report.runs, 4U);
}
