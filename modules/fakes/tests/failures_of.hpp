// A fake's job is often to fail its test, so these tests run it apart and read the failures.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "assay/trial/isolation.hpp"

/// The messages of the failures in `body`, which do not fail the calling test. Each must point
/// into a test's source, not Assay's.
inline std::vector<std::string> failures_of(assay::detail::FunctionRef<void()> body) {
  std::vector<std::string> messages;
  for (const assay::detail::Failure& failure : assay::detail::capture(body).failures) {
    EXPECT_THAT(failure.file, testing::EndsWith("_test.cpp")) << failure.message;
    messages.push_back(failure.message);
  }
  return messages;
}
