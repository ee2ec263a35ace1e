// Planning an update: snapshot files, transcripts and regressions here, and sources in
// source_plan.cpp.
#include <algorithm>
#include <map>

#include "assay/base/format.hpp"
#include "assay/snapshot/namesakes.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"
#include "planning.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

/// An outcome may come from a saved report, and so say anything.
void require_inside(const std::string& path, const std::string& folder) {
  if (!is_inside(path, folder)) throw error("its test keeps such files in {} only", folder);
}

void require_declared_transcript(const std::string& path, const Suite& suite) {
  const auto declares = [&](const Record& one) {
    return one.value == path && one.key == "transcript";
  };
  if (std::ranges::none_of(suite.records, declares)) {
    throw error("it is not one of the TRANSCRIPTS of {}", suite.target);
  }
}

/// A test finds most of its namesakes itself, but cannot know the subtests of another.
void require_one_owner(const Sightings& sightings) {
  const Sighting& first = *sightings.front();
  for (const Sighting* other : sightings) {
    const bool same_suite = other->test->suite == first.test->suite;
    if (same_suite && other->part->name == first.part->name) continue;
    if (!first.test->selected && !other->test->selected) continue;
    const auto name = [&](const Sighting& seen) {
      return seen.part->name + (same_suite ? "" : " of " + seen.test->suite->target);
    };
    throw Error(sharing_problem(name(first), name(*other)));
  }
}

void plan_file(const Sightings& sightings, GrowingPlan& plan) {
  require_one_owner(sightings);
  const Sighting* request = first_request(sightings);
  if (request == nullptr) return;
  require_one_value(*request, sightings);
  const Suite& suite = *request->test->suite;
  const bool is_transcript = request->record->form == SnapshotRecord::Form::transcript;
  if (is_transcript) {
    require_declared_transcript(request->path, suite);
  } else {
    require_inside(request->path, snapshot_folder(suite));
  }

  Change change =
      change_of(*request, is_transcript ? Change::Kind::transcript : Change::Kind::file);
  change.previous = os::read_file_if_present(change.path);
  if (change.previous == change.value) return;
  if ((change.previous ? hash_text(*change.previous) : "") != request->record->source_hash) {
    throw changed_since_run();
  }
  plan.add(std::move(change));
}

void plan_regression(Change change, GrowingPlan& plan) {
  require_inside(change.path, regression_folder(*change.suite));
  const std::optional<std::string> present = os::read_file_if_present(change.path);
  if (present == change.value) return;
  if (present) {
    change.path.resize(std::min(change.path.size(), change.path.find('@', change.path.rfind('/'))));
    change.path += '@' + hash_text(change.value);
    if (os::exists(change.path)) return;
  }
  plan.add(std::move(change));
}

void plan_regressions(const TestResult& test, const Outcome& part, GrowingPlan& plan) {
  if (!test.selected || !part.property) return;
  for (const RegressionRecord& regression : part.property->regressions) {
    if (!regression.content) continue;
    const Change change = {.kind = Change::Kind::regression,
                           .path = os::absolute_path(regression.path, test.suite->package_dir),
                           .suite = test.suite,
                           .test = &part,
                           .run_started_ms = test.outcome->started_ms,
                           .value = *regression.content};
    plan.attempt(change.path, 0, [&] { plan_regression(change, plan); });
  }
}

void add_sightings(const TestResult& test, std::vector<Sighting>& sightings) {
  const bool may_update = test.selected && failed_only_in_snapshots(*test.outcome);
  for_each_attempt(*test.outcome, [&](const Outcome& part) {
    for (const SnapshotRecord& record : part.snapshots) {
      // A Trial that `assay::run` ran has named its file only so that it is not pruned.
      if (record.form == SnapshotRecord::Form::file && !record.call.empty()) continue;
      const bool differs = record.state != SnapshotRecord::State::matched && record.actual;
      sightings.push_back({&record, &part, &test,
                           os::absolute_path(record.path, test.suite->package_dir),
                           may_update && differs && part.status == Status::failed});
    }
  });
}

}  // namespace

bool failed_only_in_snapshots(const Outcome& test) {
  bool in_snapshot = false;
  bool otherwise = test.status != Status::failed;
  for_each_attempt(test, [&](const Outcome& part) {
    for (const Failure& failure : part.failures) {
      (failure.kind == FailureKind::snapshot ? in_snapshot : otherwise) = true;
    }
  });
  return in_snapshot && !otherwise;
}

std::string Change::place() const {
  const std::string file = package_relative(path, suite->package_dir);
  return kind == Kind::in_source ? fmt::format("{}:{}", file, line) : file;
}

UpdatePlan plan_update(const std::vector<TestResult>& tests) {
  GrowingPlan plan;
  std::vector<Sighting> sightings;
  for (const TestResult& test : tests) {
    add_sightings(test, sightings);
    for_each_part(*test.outcome, [&](const Outcome& part) { plan_regressions(test, part, plan); });
  }

  // A file may be reached by two paths, and must still have one writer.
  std::map<std::string, std::string> real_paths;
  std::map<std::string, Sightings> sources;
  std::map<std::string, Sightings> files;
  for (const Sighting& seen : sightings) {
    const auto [real, is_new] = real_paths.try_emplace(seen.path);
    if (is_new) real->second = os::real_path(seen.path);
    const bool in_source = seen.record->form == SnapshotRecord::Form::in_source;
    (in_source ? sources : files)[real->second].push_back(&seen);
  }
  for (const auto& entry : files) {
    plan.attempt(entry.second.front()->path, 0, [&] { plan_file(entry.second, plan); });
  }
  for (const auto& entry : sources) {
    if (const Sighting* request = first_request(entry.second)) {
      plan.attempt(request->path, 0, [&] { plan_source(*request, entry.second, plan); });
    }
  }
  return std::move(plan).finish();
}

}  // namespace assay::detail
