// A package in the test's temporary folder, and outcomes to update it from.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/source.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/context.hpp"

namespace assay::detail {

class Package {
 public:
  Package() {
    const std::string root = os::real_path(temp_dir());
    suite.target = suite.module = "m";
    suite.package_dir = root + "/package";
    suite.build_dir = suite.package_dir + "/build";
    suite.state_dir = suite.build_dir + "/state";
    suite.snapshot_dir = suite.package_dir + "/snapshots";
    suite.regression_dir = suite.package_dir + "/regressions";
    os::make_folders(suite.package_dir);
  }

  std::string path(const std::string& name) const {
    return os::absolute_path(name, suite.package_dir);
  }
  std::optional<std::string> read(const std::string& name) const {
    return os::read_file_if_present(path(name));
  }
  void write(const std::string& name, std::string_view text) const {
    os::publish_file(path(name), text);
  }

  /// What a test would record that compared `value` with the file as it is now.
  SnapshotRecord file(const std::string& name, const std::string& value) const {
    const std::optional<std::string> kept = read(name);
    if (kept == value) return {.path = name};
    return {.state = kept ? SnapshotRecord::State::different : SnapshotRecord::State::missing,
            .path = name,
            .source_hash = kept ? hash_text(*kept) : "",
            .actual = value};
  }

  /// The same for a call, with no expected value yet, in the source `name`.
  SnapshotRecord call(const std::string& name, int line, std::string_view arguments,
                      const std::string& value) const {
    return {.form = SnapshotRecord::Form::in_source,
            .state = SnapshotRecord::State::missing,
            .path = name,
            .line = line,
            .call = CallIdentity{false, fingerprint(arguments)}.to_text(),
            .source_hash = hash_text(read(name).value_or("")),
            .actual = value};
  }

  /// Adds a test that recorded `snapshots`, and failed in those that differ.
  Outcome& ran(const std::string& name, std::vector<SnapshotRecord> snapshots = {}) {
    Outcome& outcome = outcomes_.emplace_back(Outcome{.name = name, .status = Status::passed});
    for (const SnapshotRecord& snapshot : snapshots) {
      if (snapshot.state == SnapshotRecord::State::matched) continue;
      outcome.status = Status::failed;
      outcome.failures.push_back({.kind = FailureKind::snapshot});
    }
    outcome.snapshots = std::move(snapshots);
    tests.push_back({&outcome, &suite, outcome.name});
    return outcome;
  }

  /// Plans and applies, and gives the refusals, a line each.
  std::string update() const {
    const UpdatePlan plan = plan_update(tests);
    std::string refusals;
    for (const auto& some : {plan.refusals, apply_changes(plan.changes).refusals}) {
      for (const std::string& refusal : some) refusals += refusal + '\n';
    }
    return refusals;
  }

  Suite suite;
  std::vector<TestResult> tests;

 private:
  std::deque<Outcome> outcomes_;
};

}  // namespace assay::detail
