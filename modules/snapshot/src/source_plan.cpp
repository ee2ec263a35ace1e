// From the records of inline snapshots to the calls that they mean.
#include <map>
#include <tuple>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "planning.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

/// By their index in the source.
using SightingsByCall = std::map<std::size_t, Sightings>;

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

void require_literal(const Change& change) {
  if (change.previous.has_value() == change.built->literal_of(change.call).empty()) {
    throw Error("its expected value is not a plain string literal; remove that argument");
  }
}

/// The sightings name one line and the same arguments, and were built in one unit.
void place_line(const Source& source, const Sightings& sightings, SightingsByCall& calls) {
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

SightingsByCall place_on_calls(const Source& source, const Sighting& request,
                               const Sightings& sightings, GrowingPlan& plan) {
  std::map<std::tuple<int, std::string, const Suite*>, Sightings> lines;
  for (const Sighting* seen : sightings) {
    if (seen->asks_for_change && seen->record->source_hash != request.record->source_hash) {
      throw Error("the source was edited while its tests ran; build and run them again");
    }
    lines[{seen->record->line, seen->record->call, seen->test->suite}].push_back(seen);
  }
  SightingsByCall calls;
  GrowingPlan unheard;  // For the doubts about a line that nothing asks to change.
  for (const auto& entry : lines) {
    (first_request(entry.second) != nullptr ? plan : unheard)
        .attempt(request.path, std::get<0>(entry.first),
                 [&] { place_line(source, entry.second, calls); });
  }
  return calls;
}

}  // namespace

void plan_source(const Sighting& request, const Sightings& sightings, GrowingPlan& plan) {
  require_rewritable(request);
  SourceOnDisk source(request.path);
  const auto built = source.as_built(request.record->source_hash, *request.test->suite);
  for (const auto& entry : place_on_calls(*built, request, sightings, plan)) {
    const Sighting* wanted = first_request(entry.second);
    if (wanted == nullptr) continue;
    Change change = change_of(*wanted, Change::Kind::in_source);
    change.path = request.path;
    change.previous = wanted->record->expected;
    change.line = built->calls()[entry.first].first_line;
    change.built = built;
    change.call = entry.first;
    plan.attempt(request.path, change.line, [&] {
      require_one_value(*wanted, entry.second);
      require_literal(change);
      for (const Sighting* seen : entry.second) {
        const Charset charset = CallIdentity::from_text(seen->record->call).charset;
        if (charset == Charset::ascii) change.charset = charset;
      }
      if (source.edit_for(change)) plan.add(std::move(change));
    });
  }
}

}  // namespace assay::detail
