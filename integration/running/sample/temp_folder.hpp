// As testing::TempDir, which in GoogleTest 1.10 heeds no variable.
#pragma once

#include <cstdlib>
#include <string>

inline std::string temp_folder() {
  const char* const folder = std::getenv("TEST_TMPDIR");
  return folder != nullptr ? folder : "/tmp";
}
