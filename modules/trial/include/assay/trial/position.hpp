// Failures point at the user's call, never into Assay, so functions that can fail a test take this.
#pragma once

namespace assay {

/// A place in a source file. As a default argument, `Position::here()` is the caller's.
struct Position {
  const char* file = "";
  int line = 0;

  static constexpr Position here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace assay
