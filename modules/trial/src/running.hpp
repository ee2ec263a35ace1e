// What this module keeps about the test that is running in this process.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/trial/framework.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

/// Which rows and subtests run.
struct ChildChoice {
  /// The subtests that ended an earlier process of this test, each as a `path`.
  std::vector<std::string> omitted = {};
  /// The patterns of --run that are left.
  std::vector<std::string> levels = {};
  /// "/outer/inner" for the running subtest.
  std::string path = {};
};

struct Running {
  /// Guards all of this, and the scopes' extras. Never held while a user's code runs.
  std::recursive_mutex mutex;
  Framework* framework = nullptr;
  /// Where events go in place of the supervisor's journal, while a body is captured.
  EventSink* capturing = nullptr;
  /// Nothing outside a test.
  std::optional<LimitStack> limits;
  Place test;
  ChildChoice children;
  /// What the bare binary prints if the test fails.
  std::map<std::uint64_t, std::string> unshown_notes;
  std::atomic<bool> used_seed = false;
};

/// Made on first use and never destroyed, since tests report from static destructors too.
Running& running();

/// Sends an event to whatever collects them. False when nothing does, as in the bare binary.
bool emit(Event event, std::string_view payload = {});

/// In the bare binary: prints a row or a subtest, and fails the test if it failed.
void present(const Outcome& child);

/// Sends the notes that were being kept until something failed.
void release_notes(bool in_destructor = false);

/// Takes the running test's limit and subtest choices from the supervisor's request, if any, and
/// tells the supervisor that the test has started.
void announce_start();
/// In the bare binary: gives an integration test its working folder, until `scope` ends.
void enter_working_folder(Scope& scope);

/// The seed, without noting that the test has used it.
std::uint64_t run_seed();

/// What only this module may do to a scope.
class ScopeAccess {
 public:
  static void mark_failed(Scope& scope) { scope.failed_ = true; }
  static void mark_skipped(Scope& scope) { scope.skipped_ = true; }
  static bool is_used(const Scope& scope) { return scope.extras_ != nullptr; }
};

}  // namespace assay::detail
