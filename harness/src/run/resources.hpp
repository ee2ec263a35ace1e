// CTest's resource allocation: units of several types, each with slots, that tests ask for in
// groups.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace assay::detail {

/// Some slots of one unit.
struct ResourceShare {
  std::size_t group = 0;
  std::string type = {};
  std::uint64_t slots = 0;
  std::size_t unit = 0;  ///< Set once it is allocated.
};

struct ResourceRequest {
  std::size_t groups = 0;
  std::vector<ResourceShare> shares = {};
};
/// From the items of RESOURCE_GROUPS, such as "2,gpus:1". Throws Error for a malformed one.
ResourceRequest parse_resource_groups(const std::vector<std::string>& items);

class Resources {
 public:
  struct Unit {
    std::string id = {};
    std::uint64_t slots = 1;
  };
  using Units = std::map<std::string, std::vector<Unit>>;

  explicit Resources(Units units) : free_(std::move(units)), all_(free_) {}
  /// Throws Error unless it is a resource specification file.
  static Resources from_file(const std::string& path);

  /// Whether it could be met with no other test running.
  bool could_ever_meet(ResourceRequest request) const;
  bool can_meet(ResourceRequest request) const;
  /// Only what `can_meet` has allowed.
  ResourceRequest take(ResourceRequest request);
  void give_back(const ResourceRequest& taken);
  /// What tells a test of its shares, as "NAME=value".
  std::vector<std::string> variables_for(const ResourceRequest& taken) const;

 private:
  Units free_;
  Units all_;
};

}  // namespace assay::detail
