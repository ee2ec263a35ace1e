// What the planning of snapshot files and of sources share: who saw which value, and the plan that
// grows from that.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/snapshot/update.hpp"

namespace assay::detail {

/// One record, and who made it.
struct Sighting {
  const SnapshotRecord* record;
  const Outcome* part;
  const TestResult* test;
  std::string path;
  bool asks_for_change;  ///< It differs, and its test may update it.
};
using Sightings = std::vector<const Sighting*>;

/// The first that asks for a change, or null.
const Sighting* first_request(const Sightings& sightings);
/// Throws Error, naming two of them, unless all saw the value of `request`.
void require_one_value(const Sighting& request, const Sightings& sightings);
Change change_of(const Sighting& request, Change::Kind kind);
bool is_inside(const std::string& path, const std::string& folder);

class GrowingPlan {
 public:
  void add(Change change) { plan_.changes.push_back(std::move(change)); }
  /// An Error that `step` throws becomes a refusal at that place.
  void attempt(const std::string& path, int line, FunctionRef<void()> step);
  UpdatePlan finish() && { return std::move(plan_); }

 private:
  std::set<std::string> refused_;
  UpdatePlan plan_;
};

/// Plans the calls of one source, from all its sightings. `request` is their first request. Throws
/// Error when the whole source is refused.
void plan_source(const Sighting& request, const Sightings& sightings, GrowingPlan& plan);

}  // namespace assay::detail
