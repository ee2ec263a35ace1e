#include "planning.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/print.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

std::string shown_value(const Sighting& seen) {
  constexpr std::size_t longest = 40;
  if (!seen.record->actual) return fmt::format("the stored one in {}", seen.part->name);
  const std::string_view value = *seen.record->actual;
  return fmt::format("{}{} in {}", quote(value.substr(0, longest)),
                     value.size() > longest ? "…" : "", seen.part->name);
}

}  // namespace

const Sighting* first_request(const Sightings& sightings) {
  const auto found = std::ranges::find(sightings, true, &Sighting::asks_for_change);
  return found == sightings.end() ? nullptr : *found;
}

void require_one_value(const Sighting& request, const Sightings& sightings) {
  for (const Sighting* other : sightings) {
    if (other->record->actual == request.record->actual) continue;
    throw error("it saw two different values, {} and {}; give each a snapshot of its own",
                shown_value(request), shown_value(*other));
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

bool is_inside(const std::string& path, const std::string& folder) {
  return package_relative(path, folder) != path;
}

void GrowingPlan::attempt(const std::string& path, int line, FunctionRef<void()> step) {
  try {
    step();
  } catch (const Error& problem) {
    std::string text = refusal(path, line, problem.what());
    if (refused_.insert(text).second) plan_.refusals.push_back(std::move(text));
  }
}

}  // namespace assay::detail
