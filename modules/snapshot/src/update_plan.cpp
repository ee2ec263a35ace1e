#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/print.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

/// One record, and who made it.
struct Sighting {
  const SnapshotRecord* record;
  const Outcome* part;
  const TestResult* test;
  std::string path;
  bool asks_for_change;  ///< It differs, and its test may update it.

  SnapshotUser user() const { return {part, test->suite}; }
};
using Sightings = std::vector<const Sighting*>;

bool is_inside(const std::string& path, const std::string& folder) {
  return package_relative(path, folder) != path;
}

const Sighting* first_request(const Sightings& sightings) {
  const auto found = std::find_if(sightings.begin(), sightings.end(),
                                  [](const Sighting* seen) { return seen->asks_for_change; });
  return found == sightings.end() ? nullptr : *found;
}

std::string shown_value(const Sighting& seen) {
  constexpr std::size_t longest = 40;
  if (!seen.record->actual) return fmt::format("the stored one in {}", seen.part->name);
  const std::string_view value = *seen.record->actual;
  return fmt::format("{}{} in {}", quote(value.substr(0, longest)),
                     value.size() > longest ? "…" : "", seen.part->name);
}

void require_one_value(const Sighting& request, const Sightings& sightings) {
  for (const Sighting* other : sightings) {
    if (other->record->actual == request.record->actual) continue;
    throw error("it saw two different values, {} and {}; give each a snapshot of its own",
                shown_value(request), shown_value(*other));
  }
}

void require_one_owner(const Sightings& sightings) {
  const Sighting& first = *sightings.front();
  for (const Sighting* other : sightings) {
    if (other->user() == first.user() || (!first.test->selected && !other->test->selected))
      continue;
    throw Error(sharing_problem(first.user(), other->user()));
  }
}

void require_rewritable(const Sighting& request) {
  const std::string path = os::real_path(request.path);
  const std::string package = os::real_path(request.test->suite->package_dir);
  const std::string build = os::real_path(request.test->suite->build_dir);
  if (!is_inside(path, package)) {
    throw error("the source is outside the package {}; edit it by hand", package);
  }
  if (is_inside(build, package) && is_inside(path, build)) {
    throw Error("the source is in the build folder; edit what it is made from");
  }
}

Change change_of(const Sighting& request, Change::Kind kind) {
  return {.kind = kind,
          .path = request.path,
          .suite = request.test->suite,
          .test = request.part,
          .run_started_ms = request.test->outcome->started_ms,
          .value = *request.record->actual};
}

class Planner {
 public:
  explicit Planner(const std::vector<TestResult>& tests) {
    for (const TestResult& test : tests) {
      const bool may_update = test.selected && failed_only_in_snapshots(*test.outcome);
      for_each_part(*test.outcome, [&](const Outcome& part) { collect(test, part, may_update); });
    }
  }

  UpdatePlan plan() && {
    // A source may be reached by two paths, and must still have one writer.
    std::map<std::string, std::string> real_paths;
    std::map<std::string, Sightings> sources;
    std::map<std::string, Sightings> files;
    for (const Sighting& seen : sightings_) {
      const auto [real, is_new] = real_paths.try_emplace(seen.path);
      if (is_new) real->second = os::real_path(seen.path);
      if (seen.record->form == SnapshotRecord::Form::in_source) {
        sources[real->second].push_back(&seen);
      } else {
        files[real->second].push_back(&seen);
      }
    }
    for (const auto& entry : files) {
      attempt(entry.second.front()->path, 0, [&] { plan_file(entry.second); });
    }
    for (const auto& entry : sources) {
      const Sighting* request = first_request(entry.second);
      if (request != nullptr)
        attempt(request->path, 0, [&] { plan_source(*request, entry.second); });
    }
    return std::move(plan_);
  }

 private:
  /// The records that name one line and the same arguments, by the unit that they were built in.
  using LineKey = std::tuple<int, std::string, const Suite*>;

  void attempt(const std::string& path, int line, FunctionRef<void()> step) {
    try {
      step();
    } catch (const Error& problem) {
      std::string text = refusal(path, line, problem.what());
      if (refused_.insert(text).second) plan_.refusals.push_back(std::move(text));
    }
  }

  void collect(const TestResult& test, const Outcome& part, bool may_update) {
    const Suite& suite = *test.suite;
    for (const SnapshotRecord& record : part.snapshots) {
      const bool differs = record.state != SnapshotRecord::State::matched && record.actual;
      sightings_.push_back({&record, &part, &test,
                            os::absolute_path(record.path, suite.package_dir),
                            may_update && differs && part.status == Status::failed});
    }
    if (!test.selected || !part.property) return;
    for (const RegressionRecord& regression : part.property->regressions) {
      if (!regression.content) continue;
      const Change change = {.kind = Change::Kind::regression,
                             .path = os::absolute_path(regression.path, suite.package_dir),
                             .suite = &suite,
                             .test = &part,
                             .run_started_ms = test.outcome->started_ms,
                             .value = *regression.content};
      attempt(change.path, 0, [&] { plan_regression(change); });
    }
  }

  void plan_regression(const Change& change) {
    require_inside(change.path, regression_folder(*change.suite));
    const std::optional<std::string> present = os::read_file_if_present(change.path);
    if (!present) {
      plan_.changes.push_back(change);
    } else if (present != change.value) {
      Change beside = change;
      beside.path = change.path.substr(0, change.path.find('@', change.path.rfind('/'))) + '@' +
                    hash_text(change.value);
      if (!os::exists(beside.path)) plan_.changes.push_back(std::move(beside));
    }
  }

  /// An outcome may come from a saved report, and so say anything.
  static void require_inside(const std::string& path, const std::string& folder) {
    if (!is_inside(path, folder)) throw error("its test keeps such files in {} only", folder);
  }

  void plan_file(const Sightings& sightings) {
    require_one_owner(sightings);
    const Sighting* request = first_request(sightings);
    if (request == nullptr) return;
    require_one_value(*request, sightings);
    const Suite& suite = *request->test->suite;
    const bool is_transcript = request->record->form == SnapshotRecord::Form::transcript;
    if (is_transcript) {
      const std::vector<std::string> declared = suite.values("transcript");
      if (std::find(declared.begin(), declared.end(), request->path) == declared.end()) {
        throw error("it is not one of the TRANSCRIPTS of {}", suite.target);
      }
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
    plan_.changes.push_back(std::move(change));
  }

  void plan_source(const Sighting& request, const Sightings& sightings) {
    require_rewritable(request);
    SourceOnDisk source(request.path);
    const auto built = source.as_built(request.record->source_hash, *request.test->suite);

    std::map<LineKey, Sightings> lines;
    for (const Sighting* seen : sightings) {
      if (seen->asks_for_change && seen->record->source_hash != request.record->source_hash) {
        throw Error("the source was edited while its tests ran; build and run them again");
      }
      lines[{seen->record->line, seen->record->call, seen->test->suite}].push_back(seen);
    }
    std::map<std::size_t, Sightings> calls;
    for (const auto& entry : lines) {
      const auto place = [&] { place_on_calls(*built, entry.second, calls); };
      if (first_request(entry.second) != nullptr) {
        attempt(request.path, std::get<0>(entry.first), place);
      } else {
        try {
          place();
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nothing asks to change that line
        }
      }
    }
    for (const auto& entry : calls) {
      const Sighting* wanted = first_request(entry.second);
      if (wanted == nullptr) continue;
      Change change = change_of(*wanted, Change::Kind::in_source);
      change.path = request.path;
      change.previous = wanted->record->expected;
      change.line = built->calls()[entry.first].first_line;
      change.built = built;
      change.call = entry.first;
      attempt(change.path, change.line, [&] {
        require_one_value(*wanted, entry.second);
        require_literal(change);
        if (source.edit_for(change)) plan_.changes.push_back(std::move(change));
      });
    }
  }

  static void place_on_calls(const Source& source, const Sightings& sightings,
                             std::map<std::size_t, Sightings>& calls) {
    std::map<int, Sightings> by_ordinal;
    for (const Sighting* seen : sightings) by_ordinal[seen->record->ordinal].push_back(seen);
    const SnapshotRecord& record = *sightings.front()->record;
    const std::vector<std::size_t> found =
        source.find_calls(record.line, CallIdentity::from_text(record.call), by_ordinal.size());
    auto call = found.begin();
    for (const auto& [ordinal, own] : by_ordinal) {
      Sightings& all = calls[*call++];
      all.insert(all.end(), own.begin(), own.end());
    }
  }

  static void require_literal(const Change& change) {
    if (change.previous.has_value() == change.built->literal_of(change.call).empty()) {
      throw Error("its expected value is not a plain string literal; remove that argument");
    }
  }

  std::vector<Sighting> sightings_;
  std::set<std::string> refused_;
  UpdatePlan plan_;
};

}  // namespace

bool failed_only_in_snapshots(const Outcome& test) {
  bool in_snapshot = false;
  bool otherwise = test.status != Status::failed;
  for_each_part(test, [&](const Outcome& part) {
    for (const Failure& failure : part.failures) {
      (failure.kind == FailureKind::snapshot ? in_snapshot : otherwise) = true;
    }
  });
  return in_snapshot && !otherwise;
}

std::string sharing_problem(SnapshotUser one, SnapshotUser other) {
  const auto name = [&](SnapshotUser user) {
    return one.suite == other.suite ? user.part->name
                                    : fmt::format("{} of {}", user.part->name, user.suite->target);
  };
  return fmt::format("the tests {} and {} would share this file; rename one", name(one),
                     name(other));
}

std::string Change::place() const {
  const std::string file = package_relative(path, suite->package_dir);
  return kind == Kind::in_source ? fmt::format("{}:{}", file, line) : file;
}

UpdatePlan plan_update(const std::vector<TestResult>& tests) { return Planner(tests).plan(); }

}  // namespace assay::detail
