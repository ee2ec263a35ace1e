// A round's tests, sorted into lanes. Those of one lane are of one suite, start alike and make the
// same demands, so the queue sees a lane as one thing, and a job may be given a line of its tests.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assay/harness/run.hpp"
#include "queue.hpp"
#include "resources.hpp"

namespace assay::detail {

/// What a line of tests has to itself, besides its locks.
struct Allotment {
  ResourceRequest resources = {};
  ResourceRequest processors = {};
  std::vector<std::string> variables = {};
};

class Lanes {
 public:
  /// `spec_file` is a resource specification, or empty.
  Lanes(const std::vector<SelectedTest>& tests, const std::vector<std::size_t>& chosen,
        std::size_t jobs, const std::string& spec_file);

  std::size_t of(std::size_t test) const { return lane_of_[test]; }
  std::size_t size_of(std::size_t lane) const { return lanes_[lane].size; }
  std::vector<Demands> demands() const;

  /// Why the lane's tests can never have their resources, or empty.
  std::string shortage_of(std::size_t lane) const;
  bool can_allot(std::size_t lane) const;
  Allotment allot(std::size_t lane);
  void give_back(const Allotment& allotment);
  /// For the file that a test has generated. Throws Error.
  void use_spec_file(const std::string& path);

 private:
  struct Lane {
    Demands demands;
    ResourceRequest resources = {};
    ResourceRequest processors = {};
    std::string problem = {};
    std::size_t size = 0;
  };
  static Lane lane_for(const SelectedTest& test, std::size_t jobs);

  std::vector<Lane> lanes_;
  std::vector<std::size_t> lane_of_;
  /// With no specification, RESOURCE_GROUPS has no effect.
  std::optional<Resources> resources_;
  Resources processors_;
};

}  // namespace assay::detail
