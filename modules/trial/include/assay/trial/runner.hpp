// The seam between code in a test and whatever runs it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace assay {

/// Derive from this and override what you need: each member's default is what Assay does.
class TestRunner {
 public:
  virtual ~TestRunner() = default;

  /// Whether the row `name` of the running TEST_EACH runs.
  virtual bool choose_row(std::size_t index, const std::string& name);
  /// Told of each `set_timeout`.
  virtual void report_limit(std::chrono::milliseconds limit);
  /// Whether `actual` is right for the snapshot `name` (its file, or "file:line" when inline).
  /// Nothing leaves the comparison to Assay.
  virtual std::optional<bool> check_snapshot(const std::string& name, std::string_view actual);
  /// What `assay::temp_dir()` returns.
  virtual std::filesystem::path temp_dir();

  /// The innermost installed runner, or Assay's own.
  static TestRunner& current();
};

/// Installs a runner, for all threads, while it lives.
class ScopedTestRunner {
 public:
  explicit ScopedTestRunner(TestRunner& runner);
  ~ScopedTestRunner();
  ScopedTestRunner(const ScopedTestRunner&) = delete;
  ScopedTestRunner& operator=(const ScopedTestRunner&) = delete;

 private:
  TestRunner* previous_;
};

}  // namespace assay
