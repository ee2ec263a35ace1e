#include "resources.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>
#include <span>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

void fields(Archive& archive, Resources::Unit& unit) {
  archive.field("id", unit.id);
  archive.field("slots", unit.slots);
}

namespace {

struct ResourceSpec {
  std::map<std::string, int> version;
  std::vector<Resources::Units> local;
};

void fields(Archive& archive, ResourceSpec& spec) {
  archive.field("version", spec.version);
  archive.field("local", spec.local);
}

/// Takes their slots from `free`, or leaves it as it was. As in CTest, the freest unit is tried
/// first.
bool place_shares(std::span<ResourceShare> shares, Resources::Units& free) {
  if (shares.empty()) return true;
  ResourceShare& share = shares.front();
  std::vector<Resources::Unit>& units = free[share.type];
  std::vector<std::size_t> order(units.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::greater(),
                           [&](std::size_t i) { return units[i].slots; });
  std::set<std::uint64_t> tried;
  for (const std::size_t unit : order) {
    std::uint64_t& slots = units[unit].slots;
    if (slots < share.slots || !tried.insert(slots).second) continue;
    share.unit = unit;
    slots -= share.slots;
    if (place_shares(shares.subspan(1), free)) return true;
    slots += share.slots;
  }
  return false;
}

bool place_request(ResourceRequest& request, Resources::Units& free) {
  // The search may take long to find what a sum shows at once.
  std::map<std::string, std::int64_t> left;
  for (const auto& [type, units] : free) {
    for (const Resources::Unit& unit : units) left[type] += static_cast<std::int64_t>(unit.slots);
  }
  for (const ResourceShare& share : request.shares) {
    if ((left[share.type] -= static_cast<std::int64_t>(share.slots)) < 0) return false;
  }
  std::ranges::stable_sort(request.shares, std::ranges::greater(), &ResourceShare::slots);
  return place_shares(request.shares, free);
}

}  // namespace

ResourceRequest parse_resource_groups(const std::vector<std::string>& items) {
  ResourceRequest request;
  for (const std::string& item : items) {
    std::vector<std::string_view> parts = split(item, ',');
    const std::optional<std::uint64_t> count = parse_unsigned(parts.front());
    if (count) parts.erase(parts.begin());
    std::erase(parts, "");
    for (std::uint64_t left = count.value_or(1); left > 0; --left, ++request.groups) {
      for (const std::string_view part : parts) {
        const std::size_t colon = part.find(':');
        const auto slots = parse_unsigned(part.substr(colon + 1));
        if (colon == std::string_view::npos || !slots)
          throw error("RESOURCE_GROUPS has '{}', which is not of the form 2,gpus:1", item);
        request.shares.push_back({request.groups, std::string(part.substr(0, colon)), *slots});
      }
    }
  }
  return request;
}

Resources Resources::from_file(const std::string& path) try {
  auto spec = from_json<ResourceSpec>(os::read_file(path));
  if (spec.version["major"] != 1 || spec.version["minor"] != 0 || spec.local.size() > 1)
    throw Error("it must have the version 1.0, and one item in \"local\"");
  return Resources(spec.local.empty() ? Units() : std::move(spec.local[0]));
} catch (const Error& failed) {
  throw error("cannot use the resource specification {}: {}", path, failed.what());
}

bool Resources::could_ever_meet(ResourceRequest request) const {
  Units units = all_;
  return place_request(request, units);
}

bool Resources::can_meet(ResourceRequest request) const {
  Units units = free_;
  return place_request(request, units);
}

ResourceRequest Resources::take(ResourceRequest request) {
  place_request(request, free_);
  return request;
}

void Resources::give_back(const ResourceRequest& taken) {
  for (const ResourceShare& share : taken.shares)
    free_[share.type][share.unit].slots += share.slots;
}

std::vector<std::string> Resources::variables_for(const ResourceRequest& taken) const {
  std::vector<std::map<std::string, std::vector<std::string>>> groups(taken.groups);
  for (const ResourceShare& share : taken.shares) {
    groups[share.group][share.type].push_back(
        fmt::format("id:{},slots:{}", all_.at(share.type)[share.unit].id, share.slots));
  }
  std::vector<std::string> variables = {fmt::format("CTEST_RESOURCE_GROUP_COUNT={}", taken.groups)};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::vector<std::string> types;
    for (const auto& [type, shares] : groups[i]) {
      std::string upper = types.emplace_back(type);
      for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      variables.push_back(
          fmt::format("CTEST_RESOURCE_GROUP_{}_{}={}", i, upper, join(shares, ";")));
    }
    variables.push_back(fmt::format("CTEST_RESOURCE_GROUP_{}={}", i, join(types, ",")));
  }
  return variables;
}

}  // namespace assay::detail
