// The seam between Assay and the test framework. The gtest module implements one side of it, and
// calls the other. That module is compiled in the user's build, so this is all that it sees.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"

namespace assay::detail {

enum class Severity { nonfatal, fatal };

class Framework {
 public:
  struct RunningTest {
    std::string name;  ///< As the framework knows it.
    Place place;       ///< With the name that the user knows.
    std::string start_folder;
  };

  /// Reports `text` as one of the framework's own checks would. If it `comes_back`, that is through
  /// `on_failure`, as `failure`.
  virtual void fail(const Failure& failure, const std::string& text, Severity severity,
                    bool comes_back) = 0;
  /// It comes back through `on_skip`.
  virtual void skip(const std::string& reason) = 0;
  /// Throws what both the framework and `guard` take for an end with no more to report. It returns
  /// where the framework has no such exception.
  virtual void leave() = 0;

  /// While the result lives, what any thread reports reaches `on_failure` and `on_skip`, and is no
  /// result of the framework's test.
  virtual std::shared_ptr<void> intercept() = 0;
  virtual std::optional<RunningTest> running_test() = 0;
  /// Whether this process is only there to run a death test's statement.
  virtual bool is_in_death_test() = 0;
  /// Whether a mock may have been used since the last call.
  virtual bool has_used_mocks() = 0;
  /// The tests of this executable that could have the slug of `name`.
  virtual std::vector<std::string> lookalikes(const std::string& name) = 0;

  // For a warm parent. Each text says why there can be none, or is empty.

  /// Does once what each fork would do. With `argv`, that includes initialising the framework.
  virtual std::string prepare_for_forks(int argc, char** argv) = 0;
  /// Before each fork. With a `filter_flag` the framework's run has begun, and now is to run
  /// `test`.
  virtual void prepare_for_fork(const std::string& test, const std::string& filter_flag) = 0;
  /// In the framework's run.
  virtual std::string obstacle_to_forks() = 0;

 protected:
  ~Framework() = default;
};

void install_framework(Framework& framework);

// How a test executable starts, in this order. A portable build makes only the second call.

void before_libraries(char** argv, char** environment);
/// Returns only in a process that is to go on. `has_tests`: some may have been registered already.
/// With no `argv`, it asks the system.
void before_initialisers(int argc, char** argv, bool has_tests);
/// Gives the arguments for the program's own main, ending in a null.
char** before_main(int& argc, char** argv, const void* main);
void before_immediate_exit();

/// The test that a supervisor wants: empty for a listing, and null with no supervisor.
const std::string* requested_test();
void report_listing(Listing listing);
/// Why the process does without a short cut.
void report_slowness(const std::string& reason);

// The framework's run under a supervisor.

/// Whether this process is still to become the warm parent of all its tests.
bool awaits_tests();
/// Once the framework has chosen its tests. True in the forks of a process that has become that.
bool become_parent_of_tests();

void begin_run();
void end_run(bool has_failed);
/// Around the set-up that precedes all tests.
void begin_shared_set_up();
void end_shared_set_up();

/// Before the first test of the bare binary: lets other processes' sanitizer reports reach this
/// one.
void collect_sanitizer_reports();
/// From now on each fork asks `is_for_death_test`.
void watch_forks(bool (*is_for_death_test)());

/// A test begins and ends. In the bare binary, `end_test` prints what the framework would not.
void begin_test(const Place& place);
/// `erased`: the test has taken its failures out of the framework's result.
void end_test(bool erased = false);

enum class Origin {
  check,
  fatal_check,
  /// The test's own variables may be gone, though its function has not returned.
  mock_destructor,
};
void on_failure(const Failure& failure, Origin origin = Origin::check);
void on_skip(const std::string& reason);

}  // namespace assay::detail
