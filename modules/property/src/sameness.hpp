// Whether two runs failed in the same way: by the kind of the first failure, and its place.
// Shrinking keeps to one failure, since a simpler input that hits another bug would hide this one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// Knows one failure. All stacks have raw frames.
class SameFailure {
 public:
  explicit SameFailure(Failure original) : original_(std::move(original)) {}

  bool matches(const Failure& other);

 private:
  std::string place_in(const std::vector<std::string>& stack);
  /// Empty when the frame is not the user's.
  const std::string& place_of(const std::string& frame);

  Failure original_;
  std::map<std::string, std::string> places_;  ///< Naming a frame starts a program.
};

}  // namespace assay::detail
