// The seam between Assay and the test framework. The gtest module implements one side of it, and
// calls the other.
#pragma once

#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {

class Framework {
 public:
  /// Reports as one of the framework's own checks would; it comes back through `on_failure`.
  virtual void fail(const Failure& failure, Severity severity) = 0;
  /// As `fail`, but it does not come back: the outcome already has the cause.
  virtual void fail_unrecorded(const Failure& failure) = 0;
  /// It comes back through `on_skip`.
  virtual void skip(const std::string& reason) = 0;
  /// While `body` runs, what any thread reports reaches `on_failure` and `on_skip` only.
  virtual void intercept(FunctionRef<void()> body) = 0;
  /// Why each row must go through all of the framework's set-up itself, or empty.
  virtual std::string obstacle_to_sharing() = 0;
  /// The arguments with which this executable runs the running test as it does for CTest.
  virtual std::vector<std::string> flags_for_test() = 0;
  /// The tests of this executable that could have the slug of `name`.
  virtual std::vector<std::string> lookalikes(const std::string& name) = 0;

  /// In a fork that will end before the framework checks its mocks: notes those that are used next.
  virtual void watch_mocks() = 0;
  /// Fails for each that was also made in this fork and still lives, and checks the others.
  virtual void check_mocks() = 0;

 protected:
  ~Framework() = default;
};

void install_framework(Framework& framework);

/// A test begins and ends. In the bare binary, `end_test` prints what the framework would not.
void begin_test(const Place& place);
void end_test();
/// `in_destructor`: the test's own variables may be gone, though its function has not returned.
void on_failure(const Failure& failure, bool in_destructor = false);
void on_skip(const std::string& reason);

/// Where `current_suite` finds this executable's declaration, when not beside the executable.
void set_suite_file(const std::string& file);

}  // namespace assay::detail
