// Budgets and sweeps inside generated cases.
#include <cstdlib>

#include "assay/faults.hpp"
#include "assay/property.hpp"

namespace {

std::size_t granted_of(std::size_t wanted) {
  std::size_t granted = 0;
  for (std::size_t i = 0; i < wanted; ++i) {
    void* volatile memory = std::malloc(8);
    if (memory != nullptr) ++granted;
    std::free(memory);
  }
  return granted;
}

TEST_PROPERTY(Budgets, GrantJustSoManyAndEndWithTheirCase, (assay::Choices & c)) {
  const auto budget = c.integer<std::size_t>(0, 50);
  const auto wanted = c.integer<std::size_t>(0, 50);
  ASSERT_EQ(granted_of(100), 100U);
  assay::fail_files_after(0, EIO);
  assay::fail_allocations_after(budget);
  const std::size_t granted = granted_of(wanted);
  assay::without_faults([&] { EXPECT_EQ(granted, std::min(budget, wanted)); });
}

TEST_PROPERTY(Sweep, FailsEachAllocationOfACaseOnce, (assay::Choices & c), .cases = 20) {
  const auto wanted = c.integer<std::size_t>(0, 8);
  EXPECT_EQ(assay::sweep_allocations([&] { granted_of(wanted); }).faults, wanted);
}

TEST(Budgets, APropertyThatFailsUnderOneShrinks) {
  const auto copies = [](std::uint8_t size) {
    assay::fail_allocations_after(0);
    const std::string text(size, 'x');
  };
  const assay::Report report = assay::run({assay::property("copies", copies)});
  ASSERT_EQ(report.failed, 1);
  const std::string& message = report.failures.front().message;
  EXPECT_NE(message.find("bad_alloc"), std::string::npos) << message;
  EXPECT_NE(message.find(std::to_string(std::string().capacity() + 1)), std::string::npos)
      << message;
}

}  // namespace
