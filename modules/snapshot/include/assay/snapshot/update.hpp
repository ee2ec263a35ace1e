// From outcomes to users' files, in two steps. Planning only reads: it decides what may be written,
// and gives a reason for all that may not. Applying is the one place that writes, and checks again,
// under a lock, that each file is still what its change was made for.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/snapshot/literal.hpp"
#include "assay/supervisor/suite.hpp"

namespace assay::detail {

class Source;

/// What it points to must outlive whatever is made from it.
struct TestResult {
  const Outcome* outcome;
  const Suite* suite;
  std::string_view own_name = {};  ///< What its files are named after: it has no TEST_PREFIX.
  /// False for a test that is only evidence: of which files are taken, and what a call has seen.
  bool selected = true;
};

/// Calls `visit` with the test, and with each row and subtest below it.
template <class Visit>
void for_each_part(const Outcome& test, const Visit& visit) {
  visit(test);
  for (const Outcome& child : test.children) for_each_part(child, visit);
}

/// The same, and with their earlier attempts too.
template <class Visit>
void for_each_attempt(const Outcome& test, const Visit& visit) {
  for_each_part(test, [&](const Outcome& part) {
    for (const Outcome& attempt : part.attempts) for_each_attempt(attempt, visit);
    visit(part);
  });
}

/// Whether the test failed, and in no attempt for anything but its snapshots.
bool failed_only_in_snapshots(const Outcome& test);

struct Change {
  enum class Kind { file, in_source, transcript, regression };

  Kind kind = Kind::file;
  std::string path = {};  ///< Absolute.
  const Suite* suite = nullptr;
  const Outcome* test = nullptr;  ///< The test, row or subtest that saw the value.
  double run_started_ms = 0;      ///< Tells one run of that test from the next.
  std::string_view value = {};
  /// The snapshot that it replaces; nothing for a new one.
  std::optional<std::string> previous = {};

  // In a source:
  int line = 0;
  std::shared_ptr<const Source> built = {};  ///< The source as the test was built from it.
  std::size_t call = 0;
  Charset charset = Charset::utf8;

  /// Its path in the package, and its line when it is in a source.
  std::string place() const;
};

struct UpdatePlan {
  std::vector<Change> changes;        ///< By file, then by line. None is in its file already.
  std::vector<std::string> refusals;  ///< Each "<file>[:line]: error: ...".
};

/// Plans the snapshots of the selected tests that failed in nothing else, and their new
/// regressions.
UpdatePlan plan_update(const std::vector<TestResult>& tests);

struct AppliedChanges {
  std::vector<const Change*> written;
  std::vector<std::string> refusals;
};

/// Writes each file once, whole or not at all, and goes on after one that it cannot write.
AppliedChanges apply_changes(const std::vector<Change>& changes);

/// Where `update` and `review` keep their own files, in the build folder.
std::string update_state_dir(const std::string& state_dir);

}  // namespace assay::detail
