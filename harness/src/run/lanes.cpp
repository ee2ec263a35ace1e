#include "lanes.hpp"

#include <algorithm>

#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

constexpr const char* processor_type = "processor";

Resources::Units own_processors() {
  const auto count = static_cast<std::size_t>(os::processor_count());
  return {{processor_type, std::vector<Resources::Unit>(count)}};
}

/// The test's own properties, as far as those of a lane must be equal.
std::string lane_key(const SelectedTest& test) {
  const bool starts_alone = is_foreign(test.suite->suite);
  std::string key;
  for (const Record& property : test.test->properties) {
    const std::string& name = property.key;
    if (name.starts_with("RESOURCE_") || name.starts_with("PROCESSOR") || name == "RUN_SERIAL" ||
        (!starts_alone && (bears_on_start(property) || name == "REQUIRED_FILES")))
      key += write_records({property});
  }
  return key;
}

}  // namespace

Lanes::Lanes(const std::vector<SelectedTest>& tests, const std::vector<std::size_t>& chosen,
             std::size_t jobs, const std::string& spec_file)
    : lane_of_(tests.size()), processors_(own_processors()) {
  if (!spec_file.empty()) use_spec_file(spec_file);
  std::map<std::pair<const ListedSuite*, std::string>, std::size_t> known;
  for (const std::size_t index : chosen) {
    const SelectedTest& test = tests[index];
    const auto [lane, is_new] = known.try_emplace({test.suite, lane_key(test)}, lanes_.size());
    if (is_new) lanes_.push_back(lane_for(test, jobs));
    lane_of_[index] = lane->second;
    ++lanes_[lane->second].size;
  }
}

Lanes::Lane Lanes::lane_for(const SelectedTest& test, std::size_t jobs) {
  Lane lane{{.locks = items_of(test, "RESOURCE_LOCK"),
             .processors = parse_unsigned(property_of(test, "PROCESSORS")).value_or(1),
             .serial = is_on(property_of(test, "RUN_SERIAL"))}};
  std::vector<std::string>& locks = lane.demands.locks;
  std::ranges::copy(test.suite->suite.resource_locks, std::back_inserter(locks));
  if (is_on(property_of(test, "PROCESSOR_AFFINITY"))) {
    const std::size_t most = std::min(jobs, static_cast<std::size_t>(os::processor_count()));
    lane.processors.shares.assign(std::clamp<std::size_t>(lane.demands.processors, 1, most),
                                  {0, processor_type, 1});
  }
  try {
    lane.resources = parse_resource_groups(items_of(test, "RESOURCE_GROUPS"));
  } catch (const Error& failed) {
    lane.problem = failed.what();
  }
  return lane;
}

std::vector<Demands> Lanes::demands() const {
  std::vector<Demands> all;
  all.reserve(lanes_.size());
  for (const Lane& lane : lanes_) all.push_back(lane.demands);
  return all;
}

std::string Lanes::shortage_of(std::size_t index) const {
  const Lane& lane = lanes_[index];
  if (!resources_ || lane.resources.shares.empty() || resources_->could_ever_meet(lane.resources))
    return lane.problem;
  return "not run: the resource specification has too little for its RESOURCE_GROUPS";
}

bool Lanes::can_allot(std::size_t index) const {
  const Lane& lane = lanes_[index];
  return (lane.processors.shares.empty() || processors_.can_meet(lane.processors)) &&
         (lane.resources.shares.empty() || !resources_ || resources_->can_meet(lane.resources));
}

Allotment Lanes::allot(std::size_t index) {
  const Lane& lane = lanes_[index];
  Allotment allotment;
  if (!lane.processors.shares.empty()) allotment.processors = processors_.take(lane.processors);
  if (resources_) {
    allotment.resources = resources_->take(lane.resources);
    allotment.variables = resources_->variables_for(allotment.resources);
  }
  return allotment;
}

void Lanes::give_back(const Allotment& allotment) {
  processors_.give_back(allotment.processors);
  if (resources_) resources_->give_back(allotment.resources);
}

void Lanes::use_spec_file(const std::string& path) {
  if (resources_)
    throw error("it generates the resource specification {}, but the run has one already", path);
  resources_ = Resources::from_file(path);
}

}  // namespace assay::detail
