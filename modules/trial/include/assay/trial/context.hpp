// What the body of a test can ask of the test that it runs in. Any of its threads may call these.
// What cannot be given, such as a folder on a full disk, throws Error.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "assay/base/compiler.hpp"
#include "assay/base/function_ref.hpp"
#include "assay/trial/body.hpp"

namespace assay {

namespace detail {
/// `caller_frame` is the frame of the call whose variables `make` refers to, or null.
void note_later(std::function<std::string()> make, const void* caller_frame);
bool run_subtest(const std::string& name, FunctionRef<void()> body, Position position);
}  // namespace detail

/// Replaces the time limit of the running test, row or subtest, counted from its start. Zero
/// means none.
void set_timeout(detail::TimeLimit limit);

/// An absolute, empty folder, the same on each call in one run of a body, and removed after it.
std::filesystem::path temp_dir();

/// The source folder of the CMake project that declared the test.
std::filesystem::path package_dir();

/// The run's seed: ASSAY_SEED, or one that the run picked. A failing test that asked prints it.
std::uint64_t seed();

/// Text that is shown only if the test fails.
void note(std::string text);
template <std::same_as<std::string_view> View>
void note(View text) {
  note(std::string(text));
}

/// As above, but `make` is called only at the first failure. One that captures by reference is not
/// called once the function that called `note` has returned, or is destroying its variables.
/// Whatever else it refers to or points at must outlive the test's body.
template <class F>
  requires std::is_invocable_r_v<std::string, F&>
ASSAY_DETAIL_ALWAYS_INLINE void note(F make) {
  const auto kept = std::make_shared<F>(std::move(make));
  // A class with a reference in it has no standard layout.
  detail::note_later([kept]() -> std::string { return (*kept)(); },
                     std::is_standard_layout_v<F> ? nullptr : ASSAY_DETAIL_FRAME);
}

/// Runs `body` here and now, with its own name, verdict, folder and snapshots. A failure fails
/// the parent and stops no sibling. Returns false if it failed.
template <std::invocable Body>
bool subtest(const std::string& name, Body&& body, Position position = Position::here()) {
  detail::require_no_result<Body>();
  return detail::run_subtest(name, body, position);
}

namespace detail::os {
class TemporaryFolder;
}

/// Owns a new, empty folder. Removing it follows no symlink and copes with read-only folders; past
/// 100,000 entries or a depth of 64 it stops, and leaves the rest to the supervisor.
class Scratch {
 public:
  Scratch();
  /// Removes the folder, and says nothing if it cannot.
  ~Scratch();
  Scratch(Scratch&&) noexcept;
  Scratch& operator=(Scratch&&) noexcept;

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }
  /// The path of `name` in the folder. Throws Error for a name that leads out of it.
  std::filesystem::path file(const std::filesystem::path& name) const;
  /// Removes the folder now. Throws Error, with the reason, when something stays.
  void cleanup();

 private:
  std::unique_ptr<detail::os::TemporaryFolder> folder_;
  std::filesystem::path path_;
};

/// The seam between code in a test and whatever runs it. Derive from this and override what you
/// need: each member's default is what Assay does.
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
