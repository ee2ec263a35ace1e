// GoogleTest's ScopedFakeTestPartResultReporter. The two fused files that releases before 1.12
// could make have no header for it, and one that is installed on the machine is of another release.
// So for those releases, which will not change, it is declared here.
#pragma once

#include "adapter.hpp"

#if !defined(ASSAY_GTEST_IS_BEFORE_1_12) && __has_include(<gtest/gtest-spi.h>)
#include <gtest/gtest-spi.h>
#else
namespace testing {

class GTEST_API_ ScopedFakeTestPartResultReporter : public TestPartResultReporterInterface {
 public:
  enum InterceptMode { INTERCEPT_ONLY_CURRENT_THREAD, INTERCEPT_ALL_THREADS };
  ScopedFakeTestPartResultReporter(InterceptMode mode, TestPartResultArray* results);
  ~ScopedFakeTestPartResultReporter() override;
  void ReportTestPartResult(const TestPartResult& result) override;

 private:
  [[maybe_unused]] InterceptMode mode_;
  [[maybe_unused]] void* pointers_[2];
};

}  // namespace testing
#endif
